// source: none
// flags: -std=c++20
// basis: latitude
// rule: coroutine-conversion: [dcl.fct.def.coroutine], CWG2563 the result of get_return_object is converted before or after the body first runs.
// expect: +1 m1 m2 -1
// expect: +1 m2 -1 m1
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

struct Task {
  struct promise_type {
    T get_return_object() { return T(1); }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  Task(const T&) { mark(2); }
};
Task body() { mark(1); co_return; }
void run() { body(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
