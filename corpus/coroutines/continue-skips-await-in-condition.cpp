// source: none
// flags: -std=c++20
// basis: firm
// rule: evaluation: [stmt.cont] continue goes to the end of the body, and the condition is then evaluated whole.
// trace: f [seed=2] B::promise_type::get_return_object(@1) B::promise_type::initial_suspend(@1) A::await_ready(@2)=true A::await_resume(@2) g() A::await_ready(@3)=false A::await_suspend(@3,_)=true resumes()=false returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
#include <coroutine>
struct A {
  bool await_ready();
  bool await_suspend(std::coroutine_handle<> p);
  void await_resume();
};
A g();
struct B {
  struct promise_type {
    B get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void unhandled_exception();
    void return_void();
  };
};
B f() {
  do {
    co_await A();
    continue;
  } while (co_await g(), 1);
}
