// source: llvm/llvm-project #180648
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler: a filter may read any parameter of its function, also one passed by hidden pointer.
// expect: filter6 handler end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => crash
// fails-as: clang/msvc/crash/signal/clone-recoverAddrOfEscapedLocal
extern "C" int printf(const char *, ...);
extern "C" void RaiseException(unsigned, unsigned, unsigned, void *);

struct Triple { int a, b, c; };
__attribute__((noinline)) void work(Triple t) {
  __try { RaiseException(0xE0000001, 0, 0, 0); }
  __except (printf("filter%d ", t.a + t.b + t.c), 1) { printf("handler "); }
}
int main() { work({1, 2, 3}); printf("end"); }
