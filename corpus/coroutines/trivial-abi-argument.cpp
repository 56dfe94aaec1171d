// source: llvm/llvm-project #88478
// flags: -std=c++20
// basis: firm
// rule: callee-parameter: [dcl.fct.def.coroutine] an argument built before the suspension is destroyed when the frame is destroyed.
// expect: +1 m1 -1
// expect: m1
// shows-on: clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2 => "+1 m1"
// fails-as: clang/linux/callee-parameter/missing/parameter/destroy
// signature: clang/linux/callee-parameter/missing/parameter/destroy+*coroutine*
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
#include <coroutine>
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }
struct Co {  // starts at once; the caller destroys the frame
  struct promise_type {
    Co get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> h;
};
struct Pause {  // suspends, then yields its value
  int v;
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<>) {}
  int await_resume() { return v; }
};

struct [[clang::trivial_abi]] Small {
  int id;
  Small(int i) noexcept : id(i) { printf("+%d ", id); }
  Small(const Small& o) noexcept : id(o.id + 100) { printf("+%d ", id); }
  ~Small() { printf("-%d ", id); }
};
void callee(Small, int) {}
Co body() { callee(Small(1), co_await Pause{0}); }
void run() { Co c = body(); mark(1); c.h.destroy(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
