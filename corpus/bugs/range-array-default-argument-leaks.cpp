// source: none
// flags: -std=c++2b
// basis: firm
// rule: temporary: [class.temporary] the default argument of each element's constructor is destroyed, also in a range initialiser.
// trace: f [seed=0] Item(@1) ~T@1() Item(@2) ~T@2() returns
// shows-on: g++-11 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// fails-as: clang/linux/temporary/missing/temporary/scope-end gcc/linux/temporary/out-of-order/temporary/scope-end
// signature: clang/*/temporary/missing/temporary/*+loop*
// signature: gcc/*/temporary/out-of-order/temporary/*+aggregate* gcc/*/temporary/out-of-order/temporary/*+array*
struct T { ~T(); };
struct Item { Item(const T& = T()) noexcept; };
struct Pair { Item items[2]; };
struct Empty { int* begin() { return nullptr; } int* end() { return nullptr; } };

void f() { for (int each : (Pair{}, Empty())) {} }
