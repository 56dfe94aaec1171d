// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: finally: a __finally does not run for an exception raised before its __try was entered.
// expect: raise handler end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2 => "raise fin handler end"
// fails-as: clang/msvc/finally/extra/finally/any
// right-on: clang++-22 -O0/-O2
extern "C" int printf(const char *, ...);
extern "C" void RaiseException(unsigned, unsigned, unsigned, void *);

volatile int armed = 1;
__attribute__((noinline)) void fail() { if (armed) { printf("raise "); RaiseException(0xE0000001, 0, 0, 0); } }
__attribute__((noinline)) void work() {
  fail();
  __try { fail(); } __finally { printf("fin "); }
}
int main() { __try { work(); } __except (1) { printf("handler "); } printf("end"); }
