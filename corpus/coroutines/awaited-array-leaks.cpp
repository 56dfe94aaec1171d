// source: none
// flags: -std=c++20
// basis: firm
// rule: aggregate-element: [except.ctor] when an element of an array throws, the finished ones are destroyed, also after an await.
// trace: f [T#2=throw] Value::await_resume(@1)=0 T@2(0) T@3(1) throw ~T@2() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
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
