// source: none
// flags: -std=c++17
// basis: firm
// rule: extended-temporary, unwinding: [dcl.struct.bind] each result of get is a variable, destroyed before the bound object, also when a later get throws.
// expect: +1 +10 +11 +12 m11 -12 -11 -10 -1 +1 +10 +11 -11 -10 -1 c12
// shows-on: none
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

struct Triple { F owner{1}; template <std::size_t I> F get() const { return F(10 + I); } };
template <> struct std::tuple_size<Triple> : std::integral_constant<std::size_t, 3> {};
template <std::size_t I> struct std::tuple_element<I, Triple> { using type = F; };
void unpack() { auto [a, b, c] = Triple(); mark(b.id); }
void run() { unpack(); fuse = 4; unpack(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
