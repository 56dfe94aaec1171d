// source: none
// basis: firm
// rule: extended-temporary: [except.ctor] when a temporary of an initialiser throws from its destructor, an extended one is destroyed once.
// trace: f [~Throws#1=throw] ~Throws@1() throw ~T@2() ~T@3() escapes
// shows-on: g++-11 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: gcc/linux/extended-temporary/repeated/temporary/temporary-throws gcc/linux/unwinding/missing/variable/temporary-throws
// signature: gcc/*/extended-temporary/*/temporary/temporary-throws*
// signature: clang/*/unwinding/missing/variable/temporary-throws*
struct T { ~T(); };
struct Throws { ~Throws() noexcept(false); };
struct Pair { const T& first; T second; };

void f() { Pair pair{T(), (Throws(), T())}; }
