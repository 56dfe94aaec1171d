// source: none
// flags: -std=c++20
// basis: firm
// rule: aggregate-element, temporary: [dcl.init.general] parentheses initialise elements in order and extend no temporary, and a throw destroys the finished elements.
// expect: +1 +2 -1 m0 -2 +3 +4 -4 -3 c5 +6 +7 -7 -6 c8
// shows-on: g++-11 -O0/-O2 => "+1 -1 +2 m0 -2 +3 +4 -4 -3 c5 +6 +7 -7 -6 c8"
// fails-as: gcc/linux/temporary/out-of-order/temporary/scope-end
// signature: gcc/*/temporary/out-of-order/temporary/*+aggregate* gcc/*/temporary/out-of-order/temporary/*+array*
#if !(__cpp_aggregate_paren_init)
#error UNSUPPORTED
#endif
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

struct Ref { const F& ref; F own; };
struct Trio { F a, b, c = 8; };
void run() {
  { Ref r(F(1), 2); mark(0); }
  fuse = 3;
  attempt([] { F row[3](3, 4, 5); });
  fuse = 3;
  attempt([] { Trio t(6, 7); });
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
