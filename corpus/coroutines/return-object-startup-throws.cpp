// source: llvm/llvm-project #199627, pull #202279; CWG2935 (proposed)
// flags: -std=c++20
// basis: unsettled
// rule: coroutine-escape: [dcl.fct.def.coroutine] as CWG2935 proposes the return object is destroyed when start-up throws before the first suspension.
// expect: +1 -1 c7
// shows-on: clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 c7"
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-14 -O0/-O2
#include <coroutine>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Fail : std::suspend_never { Fail() { boom(7); } };
struct Task {
  struct promise_type {
    Task get_return_object() { return {1}; }
    Fail initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  T t;
};
Task body() { co_return; }
void run() { Task t = body(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
