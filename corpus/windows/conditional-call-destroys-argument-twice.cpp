// source: llvm/llvm-project #60112
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: parameter: [expr.call] an argument by value is destroyed once when the callee throws.
// expect: +2 +1 -2 -1 caught end
// shows-on: clang++-16 -O0/-O2 => "+2 +1 -2 -1 -2 caught end"
// fails-as: clang/msvc/parameter/repeated/parameter/exception
// right-on: clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char *, ...);
struct Obj {
  int id;
  Obj(int n) noexcept : id(n) { printf("+%d ", id); }
  Obj(const Obj &) = delete;
  ~Obj() { printf("-%d ", id); }
};
volatile bool yes = true;
__attribute__((noinline)) void take(const Obj &, Obj) { if (yes) throw 1; }
__attribute__((noinline)) void work() { yes ? take(Obj(1), Obj(2)) : void(); }
int main() { try { work(); } catch (int) { printf("caught "); } printf("end"); }
