// source: none
// flags: -std=c++17
// basis: latitude
// rule: statement-expression: GNU extension: the last statement's temporaries die inside the braces, and an lvalue result is copied.
// expect: +1 +2 -2 -1 m1 m0 +3 +103 m2 -103 -3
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

void run() { ({ T local(1); T(2).id; }), mark(1); mark(0); T t(3); ({ t; }).id, mark(2); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
