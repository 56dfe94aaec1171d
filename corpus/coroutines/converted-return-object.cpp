// source: llvm/llvm-project #193412, #205635
// flags: -std=c++20
// basis: firm
// rule: temporary: [dcl.fct.def.coroutine] with CWG2563 the get_return_object result is converted, then destroyed once before the call returns.
// expect: +1 +2 -1 m1 -2
// shows-on: none
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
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
  T t;
  Task(const T& from) : t(from.id + 1) {}
};
Task body() { co_return; }
void run() { Task t = body(); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
