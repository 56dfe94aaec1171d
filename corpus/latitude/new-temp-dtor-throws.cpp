// source: none
// flags: -std=c++17
// basis: latitude
// rule: new-storage, evaluation: [expr.new] allocation comes first, and the initialisation has finished when the temporary throws, so the object is neither destroyed nor freed.
// expect: new +1 +2 -1 c1
// shows-on: g++-11 -O0/-O2 => "+1 new +2 -1 c1"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
struct X {  // traced object whose destructor throws its id
  int id;
  X(int i) : id(i) { printf("+%d ", id); }
  ~X() noexcept(false) { printf("-%d ", id); throw id; }
};
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete "); ::operator delete(p); }
};

struct N : Heap { T t; N(const X&) : t(2) {} };
void run() { new N(X(1)); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
