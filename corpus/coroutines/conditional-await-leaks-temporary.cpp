// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary: [class.temporary] when one temporary of a full-expression throws from its destructor, the older ones are still destroyed.
// trace: f [~T#1=throw] Value::await_resume(@1)@2 T@3(0) test(@2,@3)=false ~T@3() throw ~T@2() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// signature: gcc/*/missing/*/temporary-throws+conditional+coroutine*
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
struct T { T(int); ~T() noexcept(false); };
struct Value : std::suspend_never { T await_resume(); };
bool test(const T&, const T&);

Task f() { true && test(co_await Value(), T(0)); }
