// source: none
// flags: -std=c++17
// basis: firm
// rule: delete-storage, new-storage, constructed-subobject: [class.virtual], [expr.delete] a copy made through a virtual base is freed if it throws, and deleted whole through that base if it does not.
// expect: +1 +2 new +101 +102 m101 new +201 -201 delete -102 -101 delete -2 -1 c202
// shows-on: none
#include <memory>
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

struct Pad { long pad = 0; virtual ~Pad() = default; };
struct Base { F f{1}; virtual Base* clone() const = 0; virtual ~Base() = default; };
struct Derived : Pad, virtual Base, Heap {
  F g{2};
  Derived* clone() const override { return new Derived(*this); }
};
void run() {
  const Base& original = Derived();
  std::unique_ptr<Base> copy(original.clone());
  mark(copy->f.id);
  fuse = 2;
  copy.reset(copy->clone());
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
