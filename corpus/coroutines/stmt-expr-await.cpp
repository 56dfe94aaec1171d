// source: GCC Bugzilla PR115851
// flags: -std=c++20
// basis: firm
// rule: scope-exit: GNU extension a statement expression that awaits inside a call argument destroys its locals at its closing brace.
// expect: m1 +1 +2 -1 m2 -2
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "<compiler crash>"
// fails-as: gcc/linux/crash/in-gimplify_var_or_parm_decl/unknown
// right-on: g++-16 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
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

Pause after(const T&) { return {0}; }
Co body() { co_await after(({ T local(co_await Pause{1}); T(local.id + 1); })); }
void run() { Co c = body(); mark(1); c.h.resume(); mark(2); c.h.resume(); c.h.destroy(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
