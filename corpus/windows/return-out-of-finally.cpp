// source: llvm/llvm-project #116930
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: jump-out-of-finally: with Microsoft's compiler a return in a __finally returns from the function. Clang traps.
// expect: body fin got8 end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "body fin"
extern "C" int printf(const char *, ...);
__attribute__((noinline)) int work() {
  __try { printf("body "); }
  __finally { printf("fin "); return 8; }
  printf("skipped ");
  return 3;
}
int main() { printf("got%d ", work()); printf("end"); }
