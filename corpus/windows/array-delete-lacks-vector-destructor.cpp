// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: delete-storage: [expr.delete] delete[] frees the array, also one of a polymorphic class that a list initialised.
// trace: f [seed=0] ~Shape() returns
// shows-on: clang++-22 -O0/-O2 => "f"

struct Shape { virtual ~Shape(); };

void f() { delete[] new Shape[1]{}; }
