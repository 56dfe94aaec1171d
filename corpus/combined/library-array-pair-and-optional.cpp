// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject, aggregate-element: [except.ctor] the copy of a pair of library templates that throws destroys the members and elements copied so far.
// expect: +1 +2 +3 +101 +102 -102 -101 c103 -3 c4 m0 -2 -1
// shows-on: none
#include <array>
#include <optional>
#include <utility>
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct Two : std::array<F, 2> { Two() : std::array<F, 2>{1, 2} {} };
void run() {
  std::pair<Two, std::optional<F>> both;
  auto& [row, maybe] = both;
  maybe.emplace(3);
  fuse = 3;
  attempt([&] { auto copy = both; });
  fuse = 1;
  attempt([&] { maybe.emplace(4); });
  mark(maybe.has_value());
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
