// source: llvm/llvm-project #31410
// flags: -std=c++17
// basis: firm
// rule: parameter: [class.inhctor.init] initialisation by an inherited constructor is a single call, so its parameter is destroyed once, after the whole object is built.
// expect: +1 +2 +3 -1 m1 -3 -2
// shows-on: none
// right-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
// lacking: g++-11, g++-12
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Root { T r; Root(T p, ...) : r(2) {} };
struct Leaf : virtual Root { using Root::Root; T m{3}; };
void run() { Leaf l(T(1), 0); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
