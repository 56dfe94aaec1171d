// source: GCC Bugzilla PR66139
// flags: -std=c++17
// basis: firm
// rule: aggregate-element: [except.ctor] members already built are destroyed when a later member initialiser throws.
// expect: +1 +2 -2 -1 c7
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2 => "+1 +2 c7"
// fails-as: gcc/linux/aggregate-element/missing/element/exception
// signature: gcc/*/aggregate-element/missing/element/exception*
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Trio { T a, b, c; };
void run() { Trio{1, 2, boom(7)}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
