// source: none
// basis: firm
// rule: new-storage: [expr.new] a new-expression frees its storage if its initialisation throws, also in a default argument.
// trace: f [T#1=throw] T() throw escapes
// shows-on: g++-12 -O0/-O2, g++-16 -O0/-O2 => "f"
// signature: gcc/*/new-storage/missing/storage/exception+new gcc/*/new-storage/missing/storage/exception+aggregate+new
struct T { T(); };
void take(T* = new T{T()});

void f() { take(); }
