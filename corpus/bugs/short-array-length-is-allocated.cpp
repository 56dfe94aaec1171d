// source: none
// basis: firm
// rule: evaluation: [expr.new] an array length that is less than the number of initialisers throws, and calls no allocation function.
// trace: f [seed=0] escapes(std::bad_array_new_length)
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: gcc/linux/evaluation/extra/none/any
#include <new>
struct A {
  void *operator new[](decltype(sizeof 0));
};
void f() {
  int a = 1;
  new A[a]{A(), A()};
}
