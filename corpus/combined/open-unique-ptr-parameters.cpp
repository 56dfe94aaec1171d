// source: none
// flags: -std=c++17
// basis: firm
// rule: parameter, new-storage, unwinding: [expr.new], [except.ctor] an object owned by a unique_ptr is deleted on every exit, unless it was released.
// trace: build [check#1=throw] Node@1(1) check(@1) throw ~Node@1() escapes
// trace: build [check#1=1] Node@1(1) check(@1)=true returns(@1)
// trace: replace [check#1=throw] Node@1(1) Node@2(2) ~Node@1() check(@2) throw ~Node@2() escapes
// shows-on: none

#include <memory>
struct Node { Node(int); ~Node(); };
bool check(Node*);

Node* build() {
  auto node = std::make_unique<Node>(1);
  return check(node.get()) ? node.release() : nullptr;
}
void replace() {
  std::unique_ptr<Node> node(new Node(1));
  node = std::make_unique<Node>(2);
  check(node.get());
}
