// source: GCC Bugzilla PR117827
// flags: -std=c++17
// basis: firm
// rule: aggregate-element, new-storage: [except.ctor] elements are destroyed only if their array's initialisation throws, not by a later throw in the same full-expression.
// expect: new +1 +2 -2 -1 delete c7
// shows-on: g++-12 -O0 => "new +1 +2 -2 -1 delete --1596395428 --1065115702 c7"; g++-12 -O2 => "new +1 +2 -2 -1 delete -702780559 --860544040 c7"
// signature: gcc/*/aggregate-element/extra/element/any*+new* gcc/*/evaluation/extra/none/any+new
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete "); ::operator delete(p); }
};

int next = 0;
struct Cell : Heap { T t; Cell() : t(++next) {} };
void consume(Cell* p) { delete[] p; boom(7); }
void run() { consume(new Cell[2]{}); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
