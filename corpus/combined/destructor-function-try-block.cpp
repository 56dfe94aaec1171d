// source: none
// flags: -std=c++17
// basis: firm
// rule: destroyed-subobject, delete-storage, handler: [except.handle] a destructor's handler runs after the subobjects are destroyed and rethrows at its end, unless it returns.
// expect: new +1 +2 +3 -3 -2 -1 m2 delete c2 +4 -4 m4 m0
// shows-on: none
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
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new[] "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete[] "); ::operator delete(p); }
};

struct Base : Heap { T t{1}; virtual ~Base() noexcept(false) {} };
struct Loud : Base {
  X x{2};
  T last{3};
  ~Loud() noexcept(false) try {} catch (int k) { mark(k); }
};
struct Quiet { X x{4}; ~Quiet() noexcept(false) try {} catch (int k) { mark(k); return; } };
void run() {
  attempt([] { Base* p = new Loud; delete p; });
  { Quiet q; }
  mark(0);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
