// source: none
// flags: -std=c++17
// basis: firm
// rule: delegated-object, constructed-subobject: [except.ctor] a delegating constructor that throws destroys its object, and the virtual base once, before the handlers of function-try-blocks.
// expect: +1 +2 m1 -2 -1 m2 c7 +3 +2 m1 -2 m2 -3 m3 c7
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct Root { T t; Root(int i) : t(i) {} };
struct Middle : virtual Root {
  T t;
  Middle(int i) : Root(1), t(i) {}
  Middle() try : Middle(2) { boom(7); } catch (int) { mark(2); }
  ~Middle() { mark(1); }
};
struct Leaf : Middle { Leaf() try : Root(3) {} catch (...) { mark(3); } };
void run() { attempt([] { Middle m; }); Leaf leaf; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
