// source: none
// basis: firm
// rule: temporary: [class.temporary] a finished temporary is destroyed once when its full-expression throws.
// trace: f [take#1=throw] T@1() T@2() take(@1) throw ~T@2() ~T@1() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "f"
// fails-as: gcc/linux/aggregate-element/missing/element/exception gcc/linux/temporary/repeated/temporary/exception
// signature: gcc/*/repeated/*+array+comma* gcc/*/aggregate-element/missing/element/exception*+comma*
// right-on: g++-16 -O0/-O2
struct T { T(); ~T(); };
struct Pair { T both[2]; };
void take(const Pair&);
void f() { take((0, Pair{})); }
