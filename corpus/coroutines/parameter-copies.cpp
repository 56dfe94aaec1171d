// source: none
// flags: -std=c++20
// basis: latitude
// rule: parameter-copy-elision, coroutine-state: [dcl.fct.def.coroutine], [class.copy.elision] the copies of parameters are made and destroyed in any order, and an unused one may be left out; only the orders from left to right are listed.
// expect: +1 +2 +101 +102 -2 -1 m1 -102 -101
// expect: +1 +2 +101 +102 -2 -1 m1 -101 -102
// shows-on: none
#include <coroutine>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }
struct Co {  // starts at once; the caller destroys the frame
  struct promise_type {
    Co get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> h;
};
struct Pause {  // suspends, then yields its value
  int v;
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<>) {}
  int await_resume() { return v; }
};

Co body(T a, T b) { co_await Pause{0}; }
void run() { Co c = body(1, 2); mark(1); c.h.destroy(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
