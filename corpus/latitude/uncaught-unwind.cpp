// source: none
// flags: -std=c++17
// basis: latitude
// rule: handler: [except.terminate] with no handler, the stack may be unwound before terminate, or not.
// expect: +1 terminate
// expect: +1 -1 terminate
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
int boom(int k) { throw k; }

extern "C" void _Exit(int);
struct Hook { Hook() { std::set_terminate([] { printf("terminate "); _Exit(0); }); } } hook;
int main() { T t(1); boom(7); }
