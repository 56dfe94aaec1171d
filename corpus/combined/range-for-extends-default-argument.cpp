// source: none
// flags: -std=c++23
// basis: firm
// rule: range-temporary: [class.temporary] since C++23 the temporaries of a range initialiser, default arguments included, last until the loop is left, also by a throw.
// expect: +1 +2 +3 +4 m3 +5 -5 -4 -3 -2 -1 c7
// shows-on: none
// lacking: g++-11, g++-12, clang++-16
#if !(__cpp_range_based_for >= 202211L)
#error UNSUPPORTED
#endif
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

struct Row { T cells[2]; const Row& self() const { return *this; } };
Row make(const T& = T(2)) { return {{3, 4}}; }
void run() {
  for (const T& cell : (T(1), make()).self().cells) {
    mark(cell.id);
    T local(5);
    boom(7);
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
