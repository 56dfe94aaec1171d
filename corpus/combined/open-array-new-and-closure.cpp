// source: none
// flags: -std=c++17
// basis: firm
// rule: aggregate-element, new-storage, delete-storage: [except.ctor], [expr.new] a throw in the middle of an array or a closure destroys what is finished, then frees the storage.
// trace: make [arg.more#1=1,Cell()#2=throw] Cell@1(1) Cell@2(2) Cell@3() Cell@4() throw ~Cell@3() ~Cell@2() ~Cell@1() escapes
// trace: capture [Cell(const Cell &)#2=throw] Cell@1() Cell@2() Cell@3(@1) Cell@4(@2) throw ~Cell@3() ~Cell@2() ~Cell@1() escapes
// shows-on: clang++-16 -O0/-O2 => "make"
// fails-as: clang/linux/aggregate-element/extra/element/any
// signature: clang/*/aggregate-element/extra/element/any*+new*

struct Cell { Cell(); Cell(int); Cell(const Cell&); ~Cell(); };
void use(const Cell*);

void make(bool more) { Cell* row = new Cell[more ? 4 : 3]{1, 2}; use(row); delete[] row; }
void capture() {
  Cell row[2];
  auto later = [row] { use(&row[1]); };
  later();
}
