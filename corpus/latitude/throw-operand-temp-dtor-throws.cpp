// source: none
// flags: -std=c++17
// basis: latitude
// rule: handler, throw-temporaries: [except.throw] the exception is uncaught once its object is complete, so a temporary of the operand that then throws calls terminate.
// expect: +1 +2 -1 terminate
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
struct X {  // traced object whose destructor throws its id
  int id;
  X(int i) : id(i) { printf("+%d ", id); }
  ~X() noexcept(false) { printf("-%d ", id); throw id; }
};

extern "C" void _Exit(int);
struct Hook { Hook() { std::set_terminate([] { printf("terminate "); _Exit(0); }); } } hook;
void run() { try { throw T(X(1).id + 1); } catch (T&) { printf("c0 "); } }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
