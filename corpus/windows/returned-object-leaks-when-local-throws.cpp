// source: llvm/llvm-project #152898
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: returned-object: [except.ctor] if a local's destructor throws during a return, the returned object is destroyed.
// expect: +1 +2 -2 -1 caught end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -1 caught end"
extern "C" int printf(const char *, ...);
struct Obj {
  int id;
  Obj(int n) : id(n) { printf("+%d ", id); }
  Obj(const Obj &o) : id(o.id + 10) { printf("+%d ", id); }
  ~Obj() { printf("-%d ", id); }
};

struct Bomb { ~Bomb() noexcept(false) { throw 1; } };
__attribute__((noinline)) Obj make() { Obj a(1); Bomb b; return Obj(2); }
int main() { try { make(); } catch (int) { printf("caught "); } printf("end"); }
