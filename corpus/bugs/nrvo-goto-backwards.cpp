// source: GCC Bugzilla PR92407
// flags: -std=c++17
// basis: firm
// rule: scope-exit, return-elision: [stmt.dcl] jumping back past a declaration destroys that variable, whether or not it is later returned.
// expect: +1 -1 +2 -2
// expect: +1 -1 +2 +102 -2 -102
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2 => "+1 +2 -2"
// fails-as: gcc/linux/scope-exit/missing/returned-variable/jump
// signature: gcc/*/scope-exit/missing/returned-variable/jump*+goto*
// right-on: g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

T make() {
  int n = 0;
again:
  T result(++n);
  if (n < 2) goto again;
  return result;
}
void run() { T got = make(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
