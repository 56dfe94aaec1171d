// source: cplusplus/CWG #211; CWG1697
// flags: -std=c++17
// basis: unsettled
// rule: prvalue-aggregate-extension: [class.temporary], [dcl.init.general] the prvalue initialises the variable itself, so the bound temporary lives as long as it.
// expect: +1 m1 -1
// shows-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 -1 m1"
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Ref { const T& r; };
void run() { auto held = Ref{T(1)}; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
