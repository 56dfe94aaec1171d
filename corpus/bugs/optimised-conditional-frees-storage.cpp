// source: none
// basis: firm
// rule: new-storage, exception-storage: [expr.new] storage is freed only if its own initialisation throws.
// trace: thrown [test#1=1] test()=true escapes(int)
// trace: allocated [test#1=1,later#1=throw] test()=true Node::operator new(4) later() throw escapes
// shows-on: clang++-16 -O2, clang++-19 -O2, clang++-22 -O2, clang++-23 -O2 => "thrown"
struct Plain { int value; };
struct Node {
  static void* operator new(decltype(sizeof 0));
  static void operator delete(void*) noexcept;
  int value;
};
bool test();
void later();
void thrown() { test() ? throw Plain().value : 0; }
void allocated() { test() ? new Node{Plain().value} : nullptr, later(); }
