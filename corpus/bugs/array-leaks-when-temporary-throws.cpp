// source: none
// basis: firm
// rule: unwinding: [except.ctor] a finished array is destroyed when a temporary of its initialiser throws from its destructor.
// trace: f [~T#1=throw] take(@1) ~T@1() throw ~T@2() ~T@3() ~T@4() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// signature: gcc/*/unwinding/missing/variable/temporary-throws+array
// signature: clang/*/unwinding/missing/variable/temporary-throws*
struct T { ~T() noexcept(false); };
void take(T);

void f() { T row[3]{(take({}), T())}; }
