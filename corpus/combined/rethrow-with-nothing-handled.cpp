// source: none
// flags: -std=c++17
// basis: firm
// rule: handler, exception-object: [expr.throw] a rethrow after the handler has ended calls terminate, and nothing is unwound.
// expect: +1 +2 -2 +3 terminate0
// shows-on: none
#include <cstdlib>
#include <exception>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() {
  std::set_terminate([] { printf("terminate%d ", bool(std::current_exception())); std::_Exit(0); });
  T outer(1);
  for (;;) try { throw T(2); } catch (T&) { break; }
  try { T inner(3); throw; } catch (...) { mark(0); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
