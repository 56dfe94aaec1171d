// source: none
// flags: -std=c++20
// basis: latitude
// rule: coroutine-allocation: [dcl.fct.def.coroutine] the state may need no allocation, even where the promise has an operator new.
// expect: new m1 delete
// expect: m1
// shows-on: none
#include <coroutine>
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
    static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  };
  std::coroutine_handle<> h;
};
inline Task body() { mark(1); co_return; }
void run() { Task t = body(); t.h.resume(); t.h.destroy(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
