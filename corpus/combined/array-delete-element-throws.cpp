// source: none
// flags: -std=c++17
// basis: firm
// rule: delete-storage, array-element: [expr.delete] when an element's destructor throws, the elements before it are destroyed and the storage is freed.
// expect: new[] +1 +2 +3 -3 -2 -1 delete[] c2
// shows-on: g++-11 -O0/-O2 => "new[] +1 +2 +3 -3 -2 delete[] c2"
// fails-as: gcc/linux/array-element/missing/element/exception
// signature: gcc/*/array-element/missing/element/*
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
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

struct Cell : Heap {
  T t;
  Cell(int i) : t(i) {}
  ~Cell() noexcept(false) { if (t.id == 2) boom(2); }
};
void run() { Cell* row = new Cell[3]{1, 2, 3}; delete[] row; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
