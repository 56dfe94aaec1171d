// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] a temporary in a branch of a range initialiser lasts for the loop, also after an await.
// trace: f [Value::await_ready#1=1,Value::await_resume#1=1] Value::await_ready(@1)=true Value::await_resume(@1)=true Empty@2(1) ~Empty@2() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-get_callee_fndecl/unknown gcc/linux/evaluation/extra/none/any
// signature: gcc/*/crash/in-get_callee_fndecl/* gcc/*/extra/*+conditional+coroutine*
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
struct Value {
  bool await_ready() noexcept;
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept { return std::noop_coroutine(); }
  bool await_resume() noexcept;
};
struct Empty {
  Empty(int);
  ~Empty();
  int* begin() { return nullptr; }
  int* end() { return nullptr; }
};

Task f() { for (int each : co_await Value() ? Empty(1) : Empty(2)) {} }
