// source: none
// flags: -std=c++17
// basis: firm
// rule: new-storage, temporary, handler: [expr.new] a negative length, or one too small for the initialisers, throws bad_array_new_length without calling the allocation function.
// expect: +-1 --1 length +1 -1 length
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "+-1 --1 length +1 new[] delete[] -1 length"; clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+-1 new[] --1 alloc +1 new[] -1 alloc"
// fails-as: gcc/linux/evaluation/extra/none/any
// signature: gcc/*+computed-length*
// signature: clang/*+computed-length*
#include <new>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

struct Cell : Heap { T t; Cell(int i = 9) : t(i) {} };
void make(int n) {
  try { delete[] new Cell[T(n).id]{5, 6}; }
  catch (const std::bad_array_new_length&) { printf("length "); }
  catch (const std::bad_alloc&) { printf("alloc "); }
}
void run() { make(-1); make(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
