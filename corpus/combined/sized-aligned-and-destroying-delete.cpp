// source: none
// flags: -std=c++20
// basis: firm
// rule: delete-storage, new-storage: [expr.delete] a virtual destructor picks the deallocation function and size of the dynamic type, and a destroying delete runs the destructor itself.
// expect: +1 -1 size1 align64 free64 c2 +3 destroying -3
// shows-on: none
#include <new>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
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

struct Other { long pad = 0; virtual ~Other() {} };
struct Base { virtual ~Base() {} };
struct Sized : Other, Base {
  T t{1};
  static void operator delete(void* p, std::size_t n) { printf("size%d ", n == sizeof(Sized)); ::operator delete(p); }
};
struct alignas(64) Wide {
  F f{2};
  static void* operator new(std::size_t n, std::align_val_t a) { printf("align%d ", int(a)); return ::operator new(n, a); }
  static void operator delete(void* p, std::align_val_t a) { printf("free%d ", int(a)); ::operator delete(p, a); }
};
struct Manual : Base {
  T t{3};
  static void operator delete(Manual* p, std::destroying_delete_t) { printf("destroying "); p->~Manual(); ::operator delete(p); }
};
void run() {
  delete static_cast<Base*>(new Sized);
  fuse = 1;
  attempt([] { new Wide; });
  delete static_cast<Base*>(new Manual);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
