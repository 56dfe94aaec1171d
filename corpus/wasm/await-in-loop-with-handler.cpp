// source: llvm/llvm-project #217723
// flags: --target=wasm32 -std=c++20
// basis: firm
// rule: handler: [expr.await] a coroutine may be suspended inside a try block in a loop.
// trace: f [Test::operator bool#1=0] Task::promise_type::get_return_object(@1) Test::operator bool(@2)=false returns
// shows-on: clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: clang/wasm32/rejected/its-WebAssembly-is-not-valid-type-mismatch-br_table-target-l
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
struct Test { operator bool(); };
Wait wait();

Task f() {
  while (Test test = Test())
    try { co_await wait(); } catch (...) {}
}
