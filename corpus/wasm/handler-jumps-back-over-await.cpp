// source: llvm/llvm-project #208409
// flags: --target=wasm32 -std=c++20
// basis: firm
// rule: handler: [except.handle] a handler may jump back to before a try block that awaits.
// trace: f [Wait::await_ready#1=1] Task::promise_type::get_return_object(@1) wait(@2) Wait::await_ready(@3)=true Wait::await_resume(@3) ~T@2() returns
// shows-on: clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: clang/wasm32/crash/signal/runOnFunction-runOnFunction clang/wasm32/crash/signal/runOnMachineFunction-runOnFunction
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception();
  };
};
struct Wait { bool await_ready(); void await_suspend(std::coroutine_handle<>); void await_resume(); };
struct T { ~T() noexcept(false); };
Wait wait(T);

Task f() {
again:
  try { co_await wait(T()); } catch (...) { goto again; }
}
