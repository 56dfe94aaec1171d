// source: llvm/llvm-project #62723
// flags: --target=x86_64-pc-windows-msvc -fasync-exceptions
// basis: firm
// rule: handler: under /EHa, a fault after a try block has ended is not handled by that block.
// expect: body outer end
// shows-on: clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "body inner end"
// lacking: clang++-16
extern "C" int printf(const char *, ...);
int *volatile nowhere;
__attribute__((noinline)) void work() {
  try {
    try { printf("body "); }
    catch (...) { printf("inner "); return; }
    *(volatile int *)nowhere = 1;
  } catch (...) { printf("outer "); }
}
int main() { work(); printf("end"); }
