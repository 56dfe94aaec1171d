// source: none
// flags: -std=c++17
// basis: firm
// rule: handler, static-object: [basic.start.dynamic] an exception from a global's initialisation calls terminate, after any unwinding of its finished elements.
// expect: +1 +2 -2 -1 terminate
// expect: +1 +2 terminate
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
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

auto previous = std::set_terminate([] { printf("terminate "); std::_Exit(0); });
T row[3] = {1, 2, boom(7)};
int main() { mark(0); }
