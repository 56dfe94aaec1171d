// source: none
// flags: -std=c++17
// basis: latitude
// rule: base-from-prvalue: [dcl.init.general] asks for an elision that the ABI cannot always give to a base class (CWG2403).
// expect: +1 m1 -1
// expect: +1 +101 -1 m1 -101
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

T f() { return T(1); }
struct D : T { D() : T(f()) {} };
void run() { D d; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
