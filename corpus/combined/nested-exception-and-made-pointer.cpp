// source: none
// flags: -std=c++17
// basis: firm
// rule: exception-object: [except.nested] a nested exception keeps the exception that was being handled alive until its own object dies.
// expect: +1 m0 outer m1 m2 -1 c7
// shows-on: none
#include <exception>
#include <stdexcept>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() {
  try {
    try { throw T(1); } catch (T&) { mark(0); std::throw_with_nested(std::runtime_error("outer")); }
  } catch (const std::exception& e) {
    printf("%s ", e.what());
    try { std::rethrow_if_nested(e); } catch (T& t) { mark(t.id); }
    mark(2);
  }
  std::rethrow_exception(std::make_exception_ptr(7));
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
