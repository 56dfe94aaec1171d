// source: none
// flags: -std=c++20
// basis: latitude
// rule: temporary: [class.temporary] before C++23, a temporary of the range initialiser that is not bound to the range dies before the loop.
// expect: +1 -1 m1
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Once { int v[1] = {}; const int* begin() const { return v; } const int* end() const { return v + 1; } };
Once view(const T&) { return {}; }
void run() { for (int i : view(T(1))) mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
