// source: none
// basis: firm
// rule: temporary: [class.copy.elision] a temporary that is bound to a reference and then copied is an object of its own.
// trace: f [seed=0] T@1() T@2() ~T@1() ~T@2() ~T@3() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "f"
// fails-as: gcc/linux/aggregate-element/missing/element/unclear gcc/linux/temporary/missing/temporary/scope-end
// signature: gcc/*/missing/*+cast*
// right-on: g++-16 -O0/-O2
struct T { T(); ~T(); };
void f() { T row[2] = {static_cast<const T&>(T()), T()}; }
