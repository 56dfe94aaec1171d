// source: none
// flags: -std=c++20
// basis: firm
// rule: aggregate-element: [except.ctor] when an element of an array throws, the finished ones are destroyed, also after an await.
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
struct Value : std::suspend_never { int await_resume() noexcept; };
struct T { T(int); ~T(); };

Task f() { T row[2]{co_await Value(), 1}; }
