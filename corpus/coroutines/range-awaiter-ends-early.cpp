// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] an awaiter in a range initialiser is a temporary, and lasts for the loop.
// trace: f [seed=0] body() ~Value() returns
// shows-on: g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/range-temporary/out-of-order/temporary/scope-end
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
  };
};
struct One {
  int value;
  int* begin() { return &value; }
  int* end() { return &value + 1; }
};
struct Value : std::suspend_never {
  ~Value();
  One await_resume() noexcept { return {}; }
};
void body() noexcept;

Task f() { for (int each : co_await Value()) body(); }
