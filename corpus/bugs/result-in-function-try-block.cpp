// source: GCC Bugzilla PR33799
// basis: firm
// rule: returned-object: [except.ctor] the returned object is destroyed once when a destructor throws during a return from a function-try-block.
// trace: f [~A#1=throw,A()#2=throw] A@1() A@2(1) ~A@1() throw ~A@2() A@3() throw escapes
// shows-on: g++-12 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: gcc/linux/returned-object/repeated/result/destructor-throws
struct A {
  A(int);
  A();
  ~A() noexcept(false);
};
A f() try {
  A a;
  return {1};
} catch (...) {
  return {};
}
