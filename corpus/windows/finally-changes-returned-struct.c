// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: evaluation: the value of a return statement is taken before the __finally block runs.
// trace: f [seed=0] returns({1})
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"

struct Small { int n; };

struct Small f(void) {
  struct Small result = {1};
  __try { return result; } __finally { result.n = 2; }
}
