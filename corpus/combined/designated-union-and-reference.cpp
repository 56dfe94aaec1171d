// source: none
// flags: -std=c++20
// basis: firm
// rule: aggregate-element, extended-temporary: [except.ctor] a throw ends a reference member, and with it the temporary that it extends.
// expect: +1 +2 +3 m1 -3 -2 -1 c7
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "+1 +2 +3 m1 -3 -2 c7"
// signature: gcc/*/extended-temporary/missing/temporary/exception+aggregate*
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

union Either { int n; T t; ~Either() { t.~T(); } };
struct Record { const T& ref; Either either; T fallback{3}; int code; };
void run() { Record r{.ref = T(1), .either = {.t = T(2)}, .code = boom(mark(1) + 6)}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
