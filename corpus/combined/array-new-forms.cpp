// source: none
// flags: -std=c++17
// basis: firm
// rule: new-storage, aggregate-element, delete-storage: [expr.new] an array new-expression builds the listed elements, then the rest; a throw destroys them in reverse and frees the storage.
// expect: new[] +1 +2 +9 -9 -2 -1 delete[] c9 new[] +1 +9 +3 +4 -4 -3 -9 -1 delete[] new[] delete[]
// shows-on: none
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

struct Cell : Heap { F f; Cell(int i = 9) : f(i) {} };
volatile int four = 4;
void run() {
  fuse = 4;
  attempt([] { new Cell[four]{1, 2}; });
  delete[] new Cell[four / 2][2]{{1}, {3, 4}};
  delete[] new Cell[four - 4];
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
