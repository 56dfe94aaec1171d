// source: none
// flags: -std=c++17
// basis: firm
// rule: new-storage: [expr.new] a throw calls the matching placement delete with the same arguments, or none if there is none; a null allocation skips the initialiser.
// expect: take5 give5 c1 take6 +1 -1 give6 c2 lone c3 refused m1 c5
// shows-on: g++-11 -O0/-O2 => "take5 give5 c1 take6 +1 -1 give6 c2 lone c3 c4"
// fails-as: gcc/linux/evaluation/wrong-course/none/any
// signature: gcc/*/evaluation/wrong-course/none/any*+new*
#include <new>
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct Arena { alignas(16) unsigned char bytes[64]; };
struct Node {
  F f;
  Node(int i) : f(i) {}
  static void* operator new(std::size_t, Arena& a, int tag) { printf("take%d ", tag); return a.bytes; }
  static void* operator new[](std::size_t, Arena& a, int tag) { printf("take%d ", tag); return a.bytes; }
  static void operator delete(void*, Arena&, int tag) { printf("give%d ", tag); }
  static void operator delete[](void*, Arena&, int tag) { printf("give%d ", tag); }
  static void* operator new(std::size_t, Arena& a) { printf("lone "); return a.bytes; }
  static void* operator new(std::size_t, const std::nothrow_t&) noexcept { printf("refused "); return nullptr; }
};
void run() {
  Arena arena;
  int tag = 5;
  attempt([&] { fuse = 1; new (arena, tag++) Node(1); });
  attempt([&] { fuse = 2; new (arena, tag++) Node[2]{1, 2}; });
  attempt([&] { fuse = 1; new (arena) Node(3); });
  mark(new (std::nothrow) Node(boom(4)) == nullptr);
  attempt([&] { fuse = 1; ::new (std::nothrow) Node(5); });
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
