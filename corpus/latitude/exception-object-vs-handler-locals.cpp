// source: none
// flags: -std=c++17
// basis: latitude
// rule: exception-object: [except.throw] the exception object dies when its handler exits, after the handler's variables.
// expect: +1 +2 -2 -1 c7
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

void run() { try { throw T(1); } catch (T&) { T local(2); boom(7); } }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
