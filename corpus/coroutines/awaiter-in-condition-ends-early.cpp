// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary: [class.temporary] an awaiter in the right operand of && lasts to the end of the full-expression.
// trace: f [Value::await_resume#1=1] Value::await_resume(@1)=true work() ~Value@1() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// signature: gcc/*/temporary/out-of-order/temporary/scope-end+conditional+coroutine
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
struct Value : std::suspend_never { ~Value(); bool await_resume() noexcept; };
void work() noexcept;

Task f() { true && co_await Value() ? work() : void(); }
