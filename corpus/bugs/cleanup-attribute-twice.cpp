// source: llvm/llvm-project #191829 (behaviour changed by #207785); GCC Bugzilla PR124873
// flags: -std=c++17
// basis: unsettled
// rule: cleanup-attribute: GNU extension (no clause): with two cleanup attributes GCC runs only the last, and Clang has adopted that as correct.
// expect: m2
// shows-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "m1"
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

void first(int*) { mark(1); }
void second(int*) { mark(2); }
void run() { __attribute__((cleanup(first))) __attribute__((cleanup(second))) int v = 0; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
