// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] of a conditional range, only the temporary that was made is destroyed, also in a coroutine.
// trace: f [seed=0] Wait::await_suspend(@1,_) resumes()=false ~One@2() returns
// shows-on: g++-16 -O0 => "f"
// fails-as: gcc/linux/evaluation/extra/none/any
// signature: gcc/*/evaluation/extra/none/any+conditional+coroutine+loop
#include <coroutine>
struct Task {
  struct promise_type {
    Task get_return_object() noexcept { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
  };
};
struct Wait : std::suspend_always { void await_suspend(std::coroutine_handle<>); };
struct One {
  int value;
  ~One();
  const int* begin() const { return &value; }
  const int* end() const { return &value + 1; }
};

Task f() {
  for (int each : false ? static_cast<const One&>(One()) : One())
    co_await Wait();
}
