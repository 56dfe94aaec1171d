// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary: [class.temporary] an awaiter in the initialiser of one member lasts until the whole aggregate is built.
// trace: f [seed=0] Value::await_resume(@1)=0 make()=99 ~Value@1() returns
// shows-on: g++-16 -O0/-O2 => "f"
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
struct Value : std::suspend_never { ~Value(); int await_resume() noexcept; };
struct Pair { int first, second; };
int make() noexcept;

Task f() { Pair pair{co_await Value(), make()}; }
