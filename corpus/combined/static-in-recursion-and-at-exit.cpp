// source: none
// flags: -std=c++17
// basis: firm
// rule: static-object, static-guard: [basic.start.term] statics die in reverse order of completion, including one that a failed initialiser built and one that a destructor builds during exit.
// expect: +1 c7 +2 +3 +4 m0 -4 -3 m1 +5 -2 -5 -1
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

template <int N> int lazy() { static T t(N); return N; }
struct Outer {
  T t;
  Outer(bool fail) : t(lazy<1>() + (fail ? boom(7) : 1)) {}
  ~Outer() { mark(1); lazy<5>(); }
};
struct Pair { T a, b; };
void get(bool fail) { static Outer outer(fail); }
int main() {
  attempt([] { get(true); });
  get(false);
  static const T& member = Pair{3, 4}.a;
  mark(0);
}
