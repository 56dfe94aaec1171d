// source: llvm/llvm-project PR #222133
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: evaluation: [intro.abstract] filters and __finally blocks see the current values of over-aligned locals.
// expect: filter123 fin123 handler end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "filter1073746384 fin123 handler end"
extern "C" int printf(const char *, ...);
extern "C" void RaiseException(unsigned, unsigned, unsigned, void *);

__attribute__((noinline)) void work() {
  alignas(128) volatile int mark = 123;
  __try {
    __try { RaiseException(0xE0000001, 0, 0, 0); }
    __finally { printf("fin%d ", mark); }
  } __except (printf("filter%d ", mark), 1) { printf("handler "); }
}
int main() { work(); printf("end"); }
