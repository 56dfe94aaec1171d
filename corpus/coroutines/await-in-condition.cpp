// source: none
// flags: -std=c++20
// basis: firm
// rule: evaluation: [expr.await] a coroutine that is suspended in a condition goes on only when it is resumed.
// trace: f [seed=0] A::promise_type::get_return_object(@1) A::promise_type::initial_suspend(@1) B::await_ready(@2)=false B::await_suspend(@2,_) resumes()=false returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "f"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
#include <coroutine>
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
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  bool await_resume();
};
A f() {
  if (co_await B())
    ;
}
