// source: llvm/llvm-project #196138
// flags: --target=x86_64-pc-windows-msvc -fwinx64-eh-unwindv2=best-effort
// basis: firm
// rule: finally: version 2 of the unwind information works for a function with a __finally.
// expect: fin handler end
// shows-on: clang++-22 -O0/-O2 => crash
// fails-as: clang/msvc/crash/signal/evaluateAsRelocatableImpl-evaluateAsRelocatableImpl
// lacking: clang++-16, clang++-19
extern "C" int printf(const char *, ...);
extern "C" void RaiseException(unsigned, unsigned, unsigned, void *);

__attribute__((noinline)) void work() {
  __try { RaiseException(0xE0000001, 0, 0, 0); } __finally { printf("fin "); }
}
int main() { __try { work(); } __except (1) { printf("handler "); } printf("end"); }
