// source: none
// flags: -std=c++17
// basis: firm
// rule: unwinding: [except.ctor] a finished aggregate is destroyed once when a temporary of its initialiser throws from its destructor.
// expect: +1 +2 +3 -1 -3 -2 c1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2 => "+1 +2 -1 c1"; clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 +3 -1 c1"
// fails-as: gcc/linux/temporary/out-of-order/temporary/scope-end
// signature: gcc/*/temporary/out-of-order/temporary/*+aggregate* gcc/*/temporary/out-of-order/temporary/*+array*
// signature: clang/*/unwinding/missing/variable/temporary-throws*
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2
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

struct Duo { T a, b; };
void run() { Duo d{X(1).id + 1, 3}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
