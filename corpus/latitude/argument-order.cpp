// source: none
// flags: -std=c++17
// basis: latitude
// rule: evaluation, temporary: [expr.call] arguments are indeterminately sequenced, and their temporaries die in reverse of the order taken.
// expect: +2 +1 -1 -2
// expect: +1 +2 -2 -1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

void f(const T&, const T&) {}
void run() { f(T(1), T(2)); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
