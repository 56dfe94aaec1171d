// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary: [class.temporary] a temporary in the left operand of || lasts across an await in the right one.
// trace: f [test#1=0] test(@1)=false Value::await_resume(@2)=false ~T@1() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-lower_stmt/lower
// signature: gcc/linux/crash/in-lower_stmt/*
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
struct T { ~T(); };
struct Value : std::suspend_never { bool await_resume() noexcept; };
bool test(T) noexcept;

Task f() { test(T()) || co_await Value(); }
