// source: GCC Bugzilla PR81420
// flags: -std=c++17
// basis: firm
// rule: extended-temporary: [class.temporary] binding a reference to an element of a base-class member keeps the whole temporary alive.
// expect: +1 m1 -1
// shows-on: none
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Base { int v[2] = {}; T t{1}; };
struct Derived : Base {};
void run() { const int& r = Derived().v[1]; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
