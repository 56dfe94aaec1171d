// source: none
// flags: -std=c++20
// basis: firm
// rule: coroutine-state: [dcl.fct.def.coroutine] an exception from get_return_object goes on to the caller, after the state is freed. Clang keeps its address in that state.
// trace: f [Task::promise_type::get_return_object#1=throw] Task::promise_type::get_return_object(@1) throw escapes
// shows-on: clang++-19 -O0, clang++-22 -O0, clang++-23 -O0 => "f"
// right-on: g++-16 -O0
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_always initial_suspend();
    struct Final {
      std::coroutine_handle<> next;
      bool await_ready() noexcept;
      std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept { return next; }
      void await_resume() noexcept;
    };
    std::coroutine_handle<> next = std::noop_coroutine();
    Final final_suspend() noexcept { return {next}; }
    void return_void();
    void unhandled_exception();
  };
};

Task f() { co_return; }
