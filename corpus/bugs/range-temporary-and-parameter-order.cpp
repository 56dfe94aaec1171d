// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] the temporaries and parameters of a range initialiser end in the reverse order of their construction.
// trace: f [seed=0] A@1(0) A@2(0) B@3(@1,@2) ~A@2() ~B@3() ~A@1() returns
// shows-on: g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/range-temporary/out-of-order/temporary/scope-end
// lacking: clang++-16, g++-11, g++-12
#if !(__cpp_range_based_for >= 202211L)
#error UNSUPPORTED
#endif
struct A {
  A(int);
  ~A();
};
struct B {
  int m;
  B(const A &, A);
  ~B();
  int *begin() { return &m; }
  int *end() { return &m; }
};
void f() {
  for (A a : B(0, 0))
    ;
}
