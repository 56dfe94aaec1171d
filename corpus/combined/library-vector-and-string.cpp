// source: none
// flags: -std=c++17
// basis: firm
// rule: unwinding, temporary: [except.ctor] unwinding destroys a vector with its element, and a failed emplace_back adds none.
// expect: +1 c2 m1 a message too long for a small string! -1 c7
// shows-on: none
#include <string>
#include <vector>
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

void run() {
  std::vector<F> cells;
  cells.reserve(2);
  cells.emplace_back(1);
  fuse = 1;
  attempt([&] { cells.emplace_back(2); });
  mark(cells.size());
  printf("%s ", (std::string("a message too long for a small string") + "!").c_str());
  boom(7);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
