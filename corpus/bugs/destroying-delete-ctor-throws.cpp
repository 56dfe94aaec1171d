// source: GCC Bugzilla PR100588; CWG2623
// flags: -std=c++20
// basis: firm
// rule: new-storage: [expr.new] with CWG2623: a failed constructor frees the storage with the ordinary operator delete, never a destroying one.
// expect: new +1 -1 delete c7
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2 => "new +1 -1 destroying c7"
// fails-as: gcc/linux/new-storage/wrong-course/storage/exception
// signature: gcc/*+destroying-delete*
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
#if !(__cpp_impl_destroying_delete)
#error UNSUPPORTED
#endif
#include <new>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Node {
  T part;
  Node() : part(1) { boom(7); }
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete(Node* p, std::destroying_delete_t) { printf("destroying "); ::operator delete(p); }
};
void run() { new Node; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
