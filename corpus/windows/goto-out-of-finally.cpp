// source: llvm/llvm-project #116923
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: jump-out-of-finally: Microsoft's compiler lets goto leave a __finally. Clang calls that undefined, but must not crash.
// expect: body fin end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => crash
extern "C" int printf(const char *, ...);
int main() {
  __try { printf("body "); }
  __finally { printf("fin "); goto done; }
  printf("skipped ");
done:
  printf("end");
}
