// source: none
// flags: -std=c++17
// basis: firm
// rule: extended-temporary: [class.temporary] an aggregate is destroyed before the older temporary that its reference member keeps alive.
// expect: +1 +2 -2 -1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "+1 +2 -1 -2"
// signature: gcc/*/scope-exit/out-of-order/variable/scope-end+aggregate*
// right-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

struct Holder { const T& r; T own; };
void run() { Holder h{T(1), 2}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
