// source: none
// flags: -std=c++17
// basis: unsettled
// rule: statement-expression: GNU extension ([except.ctor] by analogy): the finished result is destroyed when a local of the statement expression throws.
// expect: +1 +2 -1 -2 c1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -1 c1"
// right-on: none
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

void run() { T got = ({ X guard(1); T(2); }); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
