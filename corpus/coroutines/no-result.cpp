// source: none
// flags: -std=c++20
// basis: latitude
// rule: coroutine-conversion: [dcl.fct.def.coroutine] get_return_object is called at most once, to initialise a result that a void coroutine does not have.
// expect: get body
// expect: body
// shows-on: none
#include <coroutine>
extern "C" int printf(const char*, ...);
template <> struct std::coroutine_traits<void, int> {
  struct promise_type {
    void get_return_object() { printf("get "); }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
void body(int) { printf("body"); co_return; }
int main() { body(0); }
