// source: none
// basis: firm
// rule: extended-temporary: [except.ctor] unwinding destroys each temporary of a structured binding that is complete.
// trace: f [B::get<1>#1=throw,~A#2=throw] B@1(@2) B::get<0>(@1)@3 B::get<1>(@1)@4 throw ~A@3() ~A@1() throw terminate
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "f"
// fails-as: gcc/linux/extended-temporary/missing/temporary/exception
#include <utility>
struct A {
  ~A() noexcept(false);
};
struct B : A {
  B(A = A());
  template <int I> A get();
};
template <> struct std::tuple_size<B> {
  static constexpr int value = 2;
};
template <decltype(sizeof 0) I> struct std::tuple_element<I, B> {
  using type = A;
};
void f() { auto &&[x13, x14] = B(); }
