// source: none
// flags: -std=c++20
// basis: firm
// rule: scope-exit, unwinding, extended-temporary: [stmt.ranged] the element dies each round; the iterators, the range and the init-statement's variable die on leaving, in that order.
// expect: +1 +2 +3 +4 +10 -10 +11 m11 -11 -4 -3 -2 -1 c7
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

struct Cursor {
  T t;
  int at;
  T operator*() const { return T(10 + at); }
  void operator++() { if (++at == 2) boom(7); }
  bool operator!=(const Cursor& o) const { return at != o.at; }
};
struct Range {
  T t{2};
  Cursor begin() const { return {3, 0}; }
  Cursor end() const { return {4, 5}; }
};
void run() {
  for (T first(1); auto&& element : Range()) {
    if (element.id == 10) continue;
    mark(element.id);
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
