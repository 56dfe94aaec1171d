// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject, new-storage, parameter: [except.ctor] a throw destroys the unique_ptr members and parameters that exist, and with them what they own.
// expect: +1 +2 +3 -2 -3 -1 c4 +5 m5 -5 +6 +7 -7 -6 closed8 c9
// shows-on: none
#include <memory>
#include <utility>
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
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct Owner {
  std::unique_ptr<F> a, b;
  F last;
  Owner(std::unique_ptr<F> given) : a(std::move(given)), b(std::make_unique<F>(2)), last((b.reset(new F(3)), 4)) {}
};
void sink(std::unique_ptr<F> p) { mark(p->id); }
void run() {
  fuse = 4;
  attempt([] { std::make_unique<Owner>(std::make_unique<F>(1)); });
  auto moved = std::make_unique<F>(5);
  sink(std::move(moved));
  int file = 8;
  auto close = [](int* p) { printf("closed%d ", *p); };
  std::unique_ptr<int, decltype(close)> handle(&file, close);
  std::unique_ptr<T[]> row(new T[2]{6, 7});
  boom(9);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
