// source: none
// basis: firm
// rule: extended-temporary: [except.ctor] unwinding destroys each temporary of a structured binding once.
// trace: f [~A#1=throw] B::get<0>(@1)@2 B::get<1>(@1)@3 ~A@4() throw ~A@3() ~A@2() ~B@1() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "f"
// fails-as: gcc/linux/extended-temporary/repeated/temporary/temporary-throws
#include <utility>
struct A {
  ~A() noexcept(false);
};
struct B {
  ~B();
  template <int I> A get() const;
};
template <> struct std::tuple_size<B> {
  static constexpr int value = 2;
};
template <decltype(sizeof 0) I> struct std::tuple_element<I, B> {
  using type = A;
};
void f() { const auto &[x4, x5] = (A(), B()); }
