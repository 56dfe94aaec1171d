// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary: [class.temporary] an awaited object may be the shared operand of a conditional with no middle operand.
// trace: f [T::operator bool#1=1] Value::await_resume(@1)@2 T::operator bool(@2)=true T@3(@2) returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-make_decl_rtl/expand gcc/linux/evaluation/wrong-course/none/any
// signature: gcc/*+coroutine+elvis*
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
struct T { T(const T&); operator bool(); };
struct Value : std::suspend_never { T await_resume(); };

Task f() { T chosen = (co_await Value()) ?: co_await Value(); }
