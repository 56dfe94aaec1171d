// source: none
// basis: firm
// rule: aggregate-element: [dcl.init.aggr] an element that a list leaves out takes its default member initialiser.
// trace: f [seed=0] T() T() returns
// shows-on: g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// fails-as: gcc/linux/rejected/invalid-initialization-of-reference-of-type-from-expression
// signature: gcc/*/rejected/could-not-convert-from-to* gcc/*/rejected/invalid-initialization-of-reference*
struct T { T(); };
struct Pair { T both[2] = {}; };

void f() { Pair&& pair = {}; }
