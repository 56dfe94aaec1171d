// source: none
// basis: firm
// rule: aggregate-element: [class.base.init] a default member initialiser may be a comma expression that ends in an aggregate.
// trace: f [seed=0] T() returns
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/in-create_tmp_var/unknown
// signature: gcc/*/crash/in-create_tmp_var/*
struct T { T(); T(const T&); };
struct Holder { T member; };
struct Outer { Holder holder = (0, Holder{}); Outer() {} };
void f() { Outer(); }
