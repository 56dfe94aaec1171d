// source: none
// flags: -std=c++17
// basis: latitude
// rule: handler, destroyed-subobject: [except.terminate] a destructor that throws during unwinding is itself unwound, and then terminate is called with nothing more destroyed.
// expect: +1 +2 +3 -3 -2 terminate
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
struct Bad { T m{2}; ~Bad() noexcept(false) { T l(3); boom(8); } };
void run() { T t(1); Bad b; boom(7); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
