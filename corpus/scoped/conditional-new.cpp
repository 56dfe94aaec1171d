// source: none
// basis: firm
// rule: new-storage, temporary, evaluation: [expr.new] allocation comes before the initialiser, a null result skips it, and storage is freed only if the initialisation throws.
// trace: plain [Node::operator new#1=0] Node::operator new(1)=null returns(null)
// trace: plain [Key#1=throw] Node::operator new(1) Key@1() throw Node::operator delete(@2) escapes
// trace: throwing [~RiskyKey#1=throw] Node::operator new(1) RiskyKey@1() Node(@1,null) ~RiskyKey@1() throw escapes
// trace: nested [seed=0] Node::operator new(1) Key@1() Node::operator new(1) Key@2() Node(@2,null) Node(@1,@3) ~Key@2() ~Key@1() returns(@4)
// shows-on: g++-11 -O0/-O2 => "plain"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
// signature: gcc/*/evaluation/wrong-course/none/any*+new*

// The allocation may return null, so both the temporary and the call of operator delete are conditional.
// Tempting rewrite: nest the temporary's scope inside the scope that frees the memory, and drop the flags.
// It holds for 'plain'. It fails for 'throwing' (a finished Node is freed) and for 'nested' (a Key dies early).
struct Key { Key(); ~Key(); };
struct RiskyKey { RiskyKey(); ~RiskyKey() noexcept(false); };
struct Node {
  static void* operator new(decltype(sizeof 0)) noexcept;
  static void operator delete(void*) noexcept;
  Node(const Key&, Node*);
  Node(const RiskyKey&, Node*);
};

Node* plain() { return new Node(Key(), nullptr); }
Node* throwing() { return new Node(RiskyKey(), nullptr); }
Node* nested() { return new Node(Key(), new Node(Key(), nullptr)); }
