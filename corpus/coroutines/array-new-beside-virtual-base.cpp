// source: none
// flags: -std=c++20
// basis: firm
// rule: evaluation: [expr.new] a coroutine may make an array in a full-expression that converts to a virtual base.
// trace: f [seed=0] T(0) T(0) T(0) take(_) returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-verify_stmt_tree_r/unknown
// signature: gcc/*/crash/in-verify_stmt_tree_r/*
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
struct Base {};
struct Derived : virtual Base {};
struct T { T(int); };
void take(Base);

Task f() {
  co_await std::suspend_never();
  take((new T[3]{0, 0, 0}, static_cast<const Derived&>(Derived())));
}
