// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: finally: a __finally block may use a variable that its function returns.
// trace: f [seed=0] returns({1,0,0,0,0,0,0,0})
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "<compiler crash>"; clang++-23 -O0/-O2 => "f"

struct Large { int all[8]; };

struct Large f(void) {
  struct Large result = {{1}};
  __try { return result; } __finally { result.all[0] = 2; }
}
