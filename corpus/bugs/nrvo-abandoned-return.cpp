// source: none
// flags: -std=c++17
// basis: firm
// rule: scope-exit, returned-object, return-elision: [stmt.dcl] a local whose return was abandoned by an exception is destroyed when its scope ends.
// expect: +1 +2 -2 c2 -1 +3 -3
// expect: +1 +2 +101 -2 -101 c2 -1 +3 -3
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2 => "+1 +2 +101 -2 c2 -1 +3 -3"; g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -2 c2 +3 -3"
// signature: gcc/*/returned-object/*/result/destructor-throws*
// signature: clang/*/scope-exit/missing/returned-variable/*+try*
// right-on: g++-12 -O0/-O2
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

T make() {
  {
    T result(1);
    try { X guard(2); return result; } catch (int k) { printf("c%d ", k); }
  }
  return T(3);
}
void run() { T got = make(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
