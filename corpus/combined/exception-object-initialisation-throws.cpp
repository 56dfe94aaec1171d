// source: none
// flags: -std=c++17
// basis: firm
// rule: exception-storage, aggregate-element, temporary: [except.throw] a throw while an exception object is built replaces it: its finished members die, and it never counts as uncaught.
// expect: +1 m0 -1 c7 m0 +2 +102 +202 -202 -102 -2 c8
// shows-on: g++-11 -O0/-O2 => "+1 m0 c7 m0 +2 +102 +202 -202 -102 -2 c8"
// fails-as: gcc/linux/aggregate-element/missing/element/exception
// signature: gcc/*/aggregate-element/missing/element/exception*
#include <exception>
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

struct Error { T first; int code; };
struct Copied {
  T t;
  Copied(const T& from) : t(from) {}
  Copied(const Copied& o) : t(o.t) { boom(8); }
};
void run() {
  attempt([] { throw Error{1, boom(mark(std::uncaught_exceptions()) + 7)}; });
  mark(std::uncaught_exceptions());
  T source(2);
  Copied outside(source);
  try { throw outside; } catch (Copied&) { mark(1); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
