// source: llvm/llvm-project #62606
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: hardware-fault: Microsoft's __except takes a fault in its own frame. Without /EHa, Clang documents that its own does not.
// expect: handler end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => ""
extern "C" int printf(const char *, ...);
int *volatile nowhere;
__attribute__((noinline)) void work() {
  __try { *(volatile int *)nowhere = 1; printf("skipped "); }
  __except (1) { printf("handler "); }
}
int main() { work(); printf("end"); }
