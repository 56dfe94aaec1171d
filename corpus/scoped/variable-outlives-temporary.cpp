// source: none
// basis: firm
// rule: unwinding: [except.ctor] a finished variable is destroyed when a temporary of its initialiser throws from its destructor.
// trace: f [seed=0] T(2) A(1) ~T() ~A() returns
// trace: f [A#1=throw] T(2) A(1) throw ~T() escapes
// trace: f [~T#1=throw] T(2) A(1) ~T() throw ~A() escapes
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "f"
// signature: clang/*/unwinding/missing/variable/temporary-throws*

// If ~T() throws, 'v' is complete and must be destroyed. g++ 12 does so. Clang 13 to 22 do not.
struct A { A(int); ~A(); };
struct T { T(int); ~T() noexcept(false); };

void f() {
  A v((T(2), 1));
}
