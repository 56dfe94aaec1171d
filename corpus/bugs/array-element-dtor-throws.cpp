// source: GCC Bugzilla PR66451
// flags: -std=c++17
// basis: firm
// rule: array-element: [except.ctor] when the destructor of one element throws, the elements before it, constructed and not yet destroyed, are still destroyed.
// expect: +1 +2 +3 -3 -2 -1 c2
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2 => "+1 +2 +3 -3 -2 c2"
// fails-as: gcc/linux/array-element/missing/element/exception
// signature: gcc/*/array-element/missing/element/*
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);

struct Cell {
  int id;
  Cell(int i) : id(i) { printf("+%d ", id); }
  ~Cell() noexcept(false) { printf("-%d ", id); if (id == 2) throw id; }
};
void run() { Cell row[3] = {1, 2, 3}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
