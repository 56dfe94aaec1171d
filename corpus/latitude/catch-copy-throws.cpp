// source: none
// flags: -std=c++17
// basis: latitude
// rule: handler: [except.throw] terminate is called if the copy to a handler's parameter throws; the copy may not be elided, since it does more than construct.
// expect: +1 +2 -2 terminate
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
struct E { E() {} E(const E&) { boom(7); } };
void run() { T outer(1); try { T inner(2); throw E(); } catch (E e) { printf("c0 "); } }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
