// source: none
// flags: -std=c++14
// basis: latitude
// rule: prvalue-elision: C++14 [class.copy] a copy from a temporary may be made or left out.
// expect: +1 m1 -1
// expect: +1 +101 -1 m1 -101
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() { T t = T(1); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
