// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [except.ctor] when an element of a range list throws, the temporaries of the earlier elements are destroyed.
// trace: f [T#2=throw] T@1() T@2() throw ~T@1() ~T@3() escapes
// shows-on: g++-11 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: gcc/linux/temporary/out-of-order/temporary/scope-end
// signature: clang/*/range-temporary/missing/temporary/exception*
// signature: gcc/*/aggregate-element/missing/element/exception*
#include <initializer_list>
struct T { T(); ~T(); };
struct Box { T member; };

void f() { for (Box box : {{Box().member}, Box()}) {} }
