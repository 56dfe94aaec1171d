// source: llvm/llvm-project #93251 (fixed by #128866)
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject: [class.base.init], [except.ctor] an initialised variant member is destroyed when the constructor body throws.
// expect: +1 -1 c7
// shows-on: clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2 => "<link error>"
// fails-as: clang/linux/rejected/the-link-fails
// signature: clang/*/rejected/the-link-fails*
// right-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
int boom(int k) { throw k; }

template <class U> struct Slot {
  U id;
  Slot(U i) : id(i) { printf("+%d ", id); }
  ~Slot() { printf("-%d ", id); }
};
struct Owner {
  union { Slot<int> s; };
  Owner() : s(1) { boom(7); }
  ~Owner() {}
};
void run() { Owner o; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
