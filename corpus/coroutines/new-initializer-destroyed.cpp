// source: none
// flags: -std=c++20
// basis: unsettled
// rule: abandoned-allocation: [dcl.fct.def.coroutine] (by intent) destroying a frame suspended inside a new-initialiser does not leak the allocation.
// expect: new m1 delete
// shows-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "new m1"; g++-11 -O0/-O2 => "m1"
#include <coroutine>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete "); ::operator delete(p); }
};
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

struct Node : Heap { T t; Node(int i) : t(i) {} };
Co body() { new Node(co_await Pause{1}); }
void run() { Co c = body(); mark(1); c.h.destroy(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
