// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] a temporary in the initialiser of a capture is one of the range initialiser, and lasts for the loop.
// trace: f [seed=0] T() work() ~T() returns
// shows-on: clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// right-on: g++-16 -O0/-O2
// lacking: g++-11, g++-12, clang++-16
#if !(__cpp_range_based_for >= 202211L)
#error UNSUPPORTED
#endif
struct T { T(); ~T(); };
struct One { int value; int* begin() { return &value; } int* end() { return &value + 1; } };
void work();
void f() { for (int each : [count = (T(), 0)] { return One(); }()) work(); }
