// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary, aggregate-element: [class.temporary] a default argument's temporary dies before the next element of an array is built.
// expect: +9 +1 -9 +9 +2 -9 m0 -2 -1 new[] +9 +3 -9 +9 +4 -9 -4 -3 delete[]
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

int next = 0;
struct Cell : Heap { T t; Cell(const T& = T(9)) : t(++next) {} };
void run() {
  { Cell row[2]; mark(0); }
  Cell* row = new Cell[2];
  delete[] row;
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
