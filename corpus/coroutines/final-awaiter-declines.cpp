// source: none
// flags: -std=c++20
// basis: firm
// rule: coroutine-state: [expr.await] a final awaiter that declines to suspend lets the coroutine end, which destroys its state.
// expect: declines resumed -promise back
// shows-on: none
#include <coroutine>
extern "C" int printf(const char*, ...);
struct Declines {
  bool await_ready() noexcept { return false; }
  bool await_suspend(std::coroutine_handle<>) noexcept { printf("declines "); return false; }
  void await_resume() noexcept { printf("resumed "); }
};
struct Task {
  struct promise_type {
    ~promise_type() { printf("-promise "); }
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    Declines final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Task body() { co_return; }
int main() { body(); printf("back"); }
