// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [except.ctor] the array of a list in a range initialiser is destroyed when the constructor that takes it throws.
// trace: f [B#1=throw] B(_) throw ~A@1() escapes
// shows-on: g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/range-temporary/missing/temporary/exception
#include <initializer_list>
struct A {
  ~A();
};
struct B {
  int m;
  B(std::initializer_list<A>);
  int *begin() { return &m; }
  int *end() { return &m; }
};
void f() {
  for (int a : B({A()}))
    ;
}
