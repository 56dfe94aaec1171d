// source: none
// flags: -std=c++17
// basis: latitude
// rule: throw-elision: [class.copy.elision] a variable of the try block that is thrown may be the exception object itself.
// expect: +1 +101 -1 c0 -101
// expect: +1 c0 -1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

void run() { try { T t(1); throw t; } catch (T&) { printf("c0 "); } }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
