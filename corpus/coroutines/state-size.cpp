// source: none
// flags: -std=c++20
// basis: unsettled
// rule: coroutine-size: [dcl.fct.def.coroutine] the size of the state is not specified, so an output that depends on it blames nobody.
// expect: m1 m1 delete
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
    static void* operator new(decltype(sizeof 0) n) { mark(n >= 2 * sizeof(void*)); return ::operator new(n); }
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
