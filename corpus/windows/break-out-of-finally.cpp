// source: llvm/llvm-project #116925
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: jump-out-of-finally: Microsoft's compiler lets break leave a __finally. Clang calls that undefined, but must not crash.
// expect: body0 fin end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => crash
extern "C" int printf(const char *, ...);
int main() {
  for (int i = 0; i < 3; i++) {
    __try { printf("body%d ", i); }
    __finally { printf("fin "); break; }
  }
  printf("end");
}
