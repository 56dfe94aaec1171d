// source: llvm/llvm-project #213862
// flags: --target=x86_64-pc-windows-msvc -mllvm -enable-machine-outliner
// basis: firm
// rule: unwinding: [except.ctor] outlining must keep the unwind information valid.
// expect: +1 +2 +3 -3 -2 -1 +1 +2 +3 -3 -2 -1 end
// shows-on: clang++-16 -O2, clang++-19 -O2, clang++-22 -O2 => rejected
// fails-as: clang/msvc/rejected/seh_-directive-must-appear-within-an-active-frame clang/msvc/rejected/starting-epilogue-seh_startepilogue-before-prologue-has-ende
extern "C" int printf(const char *, ...);
volatile int limit = 4;
struct Obj {
  int id;
  __attribute__((noinline)) Obj(int n) : id(n) { if (n == limit) throw n; printf("+%d ", id); }
  __attribute__((noinline)) ~Obj() { printf("-%d ", id); }
};
__attribute__((noinline)) void first() { Obj a(1), b(2), c(3), d(4); printf("x "); }
__attribute__((noinline)) void second() { Obj a(1), b(2), c(3), d(4); printf("y "); }
int main() {
  try { first(); } catch (int) {}
  try { second(); } catch (int) {}
  printf("end");
}
