// source: none
// flags: -std=c++17
// basis: latitude
// rule: exception-object: [except.throw] an exception_ptr keeps the exception object alive; [propagation] also permits a copy, which the Itanium ABI does not make.
// expect: +1 m1 -1 m2
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
#include <exception>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() { std::exception_ptr p; try { throw T(1); } catch (...) { p = std::current_exception(); } mark(1); p = nullptr; mark(2); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
