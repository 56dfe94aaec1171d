// source: llvm/llvm-project #57339
// flags: -std=c++20
// basis: firm
// rule: temporary: [dcl.fct.def.coroutine] after an exception from unhandled_exception the coroutine is at its final suspend point, where no earlier awaiter is alive.
// trace: f [B::await_ready#1=1,C::await_ready#1=throw,D::promise_type::unhandled_exception#1=throw] D::promise_type::get_return_object(@1) D::promise_type::initial_suspend(@1) A@2(0) B::await_ready(@3)=true B::await_resume(@3) ~A@2() C::await_ready(@4) throw D::promise_type::unhandled_exception(@1) throw escapes
// shows-on: clang++-16 -O0/-O2, clang++-19 -O2, clang++-22 -O2, clang++-23 -O2 => "f"
#include <coroutine>
struct A {
  A(int);
  ~A();
};
struct B {
  int m;
  A n;
  B(int p) : m(0), n(0) {}
  bool await_ready();
  void await_suspend(std::coroutine_handle<> q);
  void await_resume() noexcept;
};
struct C {
  bool await_ready();
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> q) {
    return std::noop_coroutine();
  }
  void await_resume();
};
struct D {
  struct promise_type {
    D get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void unhandled_exception();
    void return_value(int);
  };
};
D f() {
  co_await B(0);
  co_await C();
  co_return 0;
}
