// source: none
// flags: -std=c++17
// basis: firm
// rule: handler, static-object: [basic.start.term] an exception from a static object's destructor calls terminate, and main's function-try-block does not see it.
// expect: +1 +2 +3 m0 -3 -2 terminate2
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
struct X {  // traced object whose destructor throws its id
  int id;
  X(int i) : id(i) { printf("+%d ", id); }
  ~X() noexcept(false) { printf("-%d ", id); throw id; }
};
int mark(int k) { printf("m%d ", k); return k; }

T first(1);
X second(2);
void last_words() {
  try { throw; } catch (int k) { printf("terminate%d ", k); }
  std::_Exit(0);
}
int main() try {
  std::set_terminate(last_words);
  static T third(3);
  mark(0);
} catch (...) { mark(1); }
