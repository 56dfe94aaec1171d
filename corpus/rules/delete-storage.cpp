// source: none
// flags: -std=c++17
// basis: firm
// rule: delete-storage: [expr.delete] the deallocation function is called even if the destructor throws.
// expect: new +1 -1 delete c1
// shows-on: none
extern "C" int printf(const char*, ...);
struct X {  // traced object whose destructor throws its id
  int id;
  X(int i) : id(i) { printf("+%d ", id); }
  ~X() noexcept(false) { printf("-%d ", id); throw id; }
};
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

struct Node : Heap { X x{1}; };
void run() { delete new Node; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
