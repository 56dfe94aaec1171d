// source: none
// flags: -std=c++17
// basis: firm
// rule: new-storage: [expr.new] once the object is initialised, a later throw in the full-expression does not free its storage.
// trace: f [later#1=throw] Node::operator new(1) Key@1() Node(@1) later() throw ~Key@1() escapes
// shows-on: g++-11 -O0/-O2, clang++-14 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "f"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
// signature: gcc/*/evaluation/wrong-course/none/any*+new*
// signature: clang/*/new-storage/extra/storage/any*+new* clang/*/delete-storage/repeated/*+new*
// right-on: g++-12 -O0/-O2

struct Key { Key() noexcept; ~Key(); };
struct Node {
  static void* operator new(decltype(sizeof 0)) noexcept;
  static void operator delete(void*) noexcept;
  Node(const Key&) noexcept;
};
void later();

void f() { new Node(Key()), later(); }
