// source: none
// flags: -std=c++17
// basis: latitude
// rule: deallocation-order, new-storage, evaluation: [expr.new] the storage is allocated before the argument is evaluated, and freed before or after the argument's temporary dies.
// expect: new +1 -1 delete c7
// expect: new +1 delete -1 c7
// shows-on: g++-11 -O0/-O2 => "+1 new delete -1 c7"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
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

struct N : Heap { N(const T&) { boom(7); } };
void run() { new N(T(1)); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
