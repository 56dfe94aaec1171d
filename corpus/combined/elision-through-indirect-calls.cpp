// source: none
// flags: -std=c++17
// basis: firm
// rule: parameter, constructed-subobject, temporary: [dcl.init.general] a prvalue initialises its final object through conditionals, virtual and indirect calls; a returned parameter is copied.
// expect: +1 +2 +102 -2 +3 -3 -102 -1 c7
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Maker { virtual T make(int i) const = 0; };
struct Plain : Maker { T make(int i) const override { return i > 0 ? T(i) : throw i; } };
T pass(T t) { return t; }
struct Owner {
  T a, b;
  Owner(const Maker& m, T (Maker::*make)(int) const, T (*through)(T))
      : a((m.*make)(1)), b(through(m.make(2))) { T c = T(T(m.make(3))); boom(7); }
};
void run() { Owner o(Plain(), &Maker::make, pass); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
