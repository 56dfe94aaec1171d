// source: none
// flags: -std=c++20
// basis: firm
// rule: new-storage: [expr.new] no storage is left allocated when an await beside a new-expression throws.
// trace: f [seed=0] Task::promise_type::get_return_object(@1) Task::promise_type::initial_suspend(@1) T() wait() Awaiter::await_ready(@2)=false Awaiter::await_suspend(@2,_) resumes()=false returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/coroutine-state/missing/coroutine/scope-end
#include <coroutine>
#include <new>
struct T {
  explicit T();
};
void see(int, T *, int);
struct Awaiter {
  bool await_ready();
  void await_suspend(std::coroutine_handle<> h);
  T await_resume();
};
Awaiter wait();
struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void unhandled_exception();
    void return_void();
  };
};
Task f() { see(0, new (std::nothrow) T(), (co_await wait(), 0)); }
