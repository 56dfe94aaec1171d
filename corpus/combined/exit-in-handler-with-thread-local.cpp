// source: none
// flags: -std=c++17
// basis: firm
// rule: static-object, static-guard: [support.start.term] exit destroys thread-local objects, then statics, and no automatic object.
// expect: +1 c2 +2 +3 +4 -4 +5 -2 -3 -1
// shows-on: none
#include <cstdlib>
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
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

T global(1);
void per_thread() { thread_local F f(2); }
template <int N> void per_program() { static T t(N); }
int main() {
  fuse = 1;
  attempt(per_thread);
  attempt(per_thread);
  per_program<3>();
  try { T unwound(4); boom(7); } catch (int) { T left(5); std::exit(0); }
}
