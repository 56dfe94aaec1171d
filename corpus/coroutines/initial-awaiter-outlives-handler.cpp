// source: none
// flags: -std=c++20
// basis: firm
// rule: temporary: [dcl.fct.def.coroutine] the initial await is inside the try block, so its temporaries end before unhandled_exception is called.
// expect: -start unhandled
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "unhandled -start"
// signature: clang/linux/temporary/out-of-order/temporary/exception+coroutine
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2

#include <coroutine>
extern "C" int printf(const char*, ...);
struct Start {
  ~Start() { printf("-start "); }
  bool await_ready() { return true; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() { throw 1; }
};
struct Co {
  struct promise_type {
    Co get_return_object() { return {}; }
    Start initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { printf("unhandled "); }
  };
};
Co body() { co_return; }
int main() { body(); }
