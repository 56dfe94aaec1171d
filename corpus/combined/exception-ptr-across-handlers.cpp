// source: none
// flags: -std=c++17
// basis: firm
// rule: exception-object: [except.throw], [propagation] an exception object lasts until its last handler and its last exception_ptr are gone; the Itanium ABI does not copy it.
// expect: +1 +2 -2 +3 m1 m0 -1 m3 -3 m4
// shows-on: none
#include <exception>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

std::exception_ptr capture() {
  try { throw T(1); } catch (...) { T local(2); return std::current_exception(); }
}
void run() {
  std::exception_ptr held = capture();
  try {
    try { std::rethrow_exception(held); }
    catch (T& first) {
      try { throw T(3); } catch (T&) { held = std::current_exception(); }
      mark(first.id);
      mark(std::current_exception() == held);
    }
    std::rethrow_exception(std::move(held));
  } catch (const T& second) { held = nullptr; mark(second.id); }
  mark(4);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
