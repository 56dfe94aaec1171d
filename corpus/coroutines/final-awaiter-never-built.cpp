// source: llvm/llvm-project #57339
// flags: -std=c++20
// basis: firm
// rule: coroutine-state: [dcl.fct.def.coroutine] if unhandled_exception throws, final_suspend is not called, so its awaiter is not destroyed.
// expect: c7
// shows-on: clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "c7 -1"
// signature: clang/linux/evaluation/extra/none/any+*coroutine*
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2
#include <coroutine>
extern "C" int printf(const char*, ...);
int boom(int k) { throw k; }
volatile bool yes = true;

struct Last : std::suspend_always { Last() noexcept { printf("+1 "); } ~Last() { printf("-1 "); } };
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> h;
};
Task body() { if (yes) boom(7); co_return; }
void run() {
  Task t = body();
  try { t.h.resume(); } catch (int k) { printf("c%d ", k); }
  t.h.destroy();
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
