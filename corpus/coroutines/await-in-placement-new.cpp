// source: none
// flags: -std=c++20
// basis: firm
// rule: evaluation: [expr.new] the initialiser of a placement new may await.
// trace: f [seed=0] A::promise_type::get_return_object(@1) A::promise_type::initial_suspend(@1) g() C::await_ready(@2)=true C::await_resume(@2)=48 B(48) A::promise_type::return_void(@1) A::promise_type::final_suspend(@1) returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-expand_expr_real_1/expand
#include <coroutine>
#include <new>
struct A {
  struct promise_type {
    A get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void unhandled_exception();
    void return_void();
  };
};
struct B {
  B(int);
};
struct C {
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  int await_resume();
};
C g();
A f(void *p) { new (p) B(co_await g()); }
