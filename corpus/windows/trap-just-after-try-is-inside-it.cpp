// source: llvm/llvm-project #54922
// flags: --target=x86_64-pc-windows-msvc
// basis: unsettled
// rule: hardware-fault: an instruction after a __try block is not guarded by it.
// expect: outer end
// shows-on: clang++-16 -O2, clang++-19 -O2 => "inner outer end"
// right-on: clang++-22 -O0/-O2
extern "C" int printf(const char *, ...);
volatile int count;
__attribute__((noinline)) void step() { count = count + 0; }
void (*volatile call)() = step;
__attribute__((noinline)) void work() {
  __try { call(); } __except (count++ == 0) { printf("inner "); }
  __builtin_trap();
}
void (*volatile run)() = work;
int main() { __try { run(); } __except (1) { printf("outer "); } printf("end"); }
