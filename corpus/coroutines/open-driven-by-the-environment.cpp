// source: none
// flags: -std=c++20
// basis: firm
// rule: coroutine-state, temporary: [dcl.fct.def.coroutine] destroying a suspended coroutine ends its temporaries, then its variables, then its promise.
// trace: f [Pause::await_ready#1=0] T@1(0) T@2(1) T@3(2) Pause::await_ready(@4)=false resumes()=false ~T@3() ~T@2() ~T@1() returns
// trace: f [Pause::await_ready#1=0,resumes#1=1] T@1(0) T@2(1) T@3(2) Pause::await_ready(@4)=false resumes()=true Pause::await_resume(@4) ~T@3() ~T@2() ~T@1() returns
// shows-on: none
#include <coroutine>
struct T { T(int); ~T(); };
struct Task {
  struct promise_type {
    T part = T(0);
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> h;
};
struct Pause {
  Pause(const T&) {}
  bool await_ready();
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume();
};
Task f() {
  T local(1);
  co_await Pause(T(2));
}
