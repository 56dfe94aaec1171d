// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] an awaited argument in a range initialiser is destroyed when its callee throws.
// trace: f [Empty#1=throw] Value::await_resume(@1)@2 Empty@3(@2) throw ~T@2() returns
// shows-on: g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/parameter/missing/parameter/exception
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
struct Value : std::suspend_never { T await_resume() noexcept; };
struct Empty {
  Empty(T);
  ~Empty();
  int* begin() { return nullptr; }
  int* end() { return nullptr; }
};

Task f() { for (int each : Empty(co_await Value())) {} }
