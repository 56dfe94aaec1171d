// source: none
// flags: -std=c++20
// basis: firm
// rule: unwinding: [except.ctor] a finished variable is destroyed when a temporary of its initialiser throws from its destructor, also beside an await.
// trace: f [~Noisy#1=throw] Value::await_resume(@1)@2 T@3(0) ~Noisy@2() throw ~T@3() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// signature: gcc/*/missing/*/temporary-throws+coroutine
// signature: clang/*/unwinding/missing/variable/temporary-throws*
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
struct T { T(int); ~T(); };
struct Noisy { ~Noisy() noexcept(false); };
struct Value : std::suspend_never { Noisy await_resume(); };

Task f() { T variable((co_await Value(), 0)); }
