// source: GCC Bugzilla PR102051
// flags: -std=c++20
// basis: firm
// rule: returned-object: [dcl.fct.def.coroutine] a coroutine may return a type whose destructor is potentially throwing.
// expect: +1 m1 -1 c1
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "<compiler crash>"
// fails-as: gcc/linux/crash/in-gimplify_var_or_parm_decl/unknown
// signature: gcc/linux/crash/in-gimplify_var_or_parm_decl/*+coroutine gcc/linux/crash/in-gimplify_var_or_parm_decl/gimplify_expr-*
// right-on: g++-16 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
#include <coroutine>
extern "C" int printf(const char*, ...);
struct X {  // traced object whose destructor throws its id
  int id;
  X(int i) : id(i) { printf("+%d ", id); }
  ~X() noexcept(false) { printf("-%d ", id); throw id; }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Task {
  struct promise_type {
    Task get_return_object() { return {1}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  X x;
};
Task body() { co_return; }
void run() { Task t = body(); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
