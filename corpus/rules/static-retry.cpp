// source: none
// flags: -std=c++17
// basis: latitude
// rule: static-retry, static-object: [stmt.dcl] when a temporary of its initialiser throws from its destructor, a static variable counts as initialised or is destroyed and tried again, but is not lost.
// expect: +1 +2 -1 c1 m0 -2
// expect: +1 +2 -1 -2 c1 +1 +2 -1 -2 c1 m0
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -1 c1 +1 +2 -1 c1 m0"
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

void once() { static T t(X(1).id + 1); }
int main() { attempt(once); attempt(once); mark(0); }
