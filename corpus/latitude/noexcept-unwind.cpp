// source: none
// flags: -std=c++17
// basis: latitude
// rule: handler: [except.terminate] at a noexcept function the stack is unwound wholly, partly or not at all.
// expect: +1 +2 +3 -3 terminate
// expect: +1 +2 +3 terminate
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
void inner() { T t(3); boom(7); }
void wall() noexcept { T t(2); inner(); }
void run() { T t(1); wall(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
