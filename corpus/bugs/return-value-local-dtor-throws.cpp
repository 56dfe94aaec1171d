// source: llvm/llvm-project #12658 (duplicates #73024, #152898); GCC Bugzilla PR33799; CWG2176
// flags: -std=c++17
// basis: firm
// rule: returned-object: [except.ctor] a finished return value is destroyed when a local throws while the function is being left.
// expect: +1 +2 -1 -2 c1
// shows-on: g++-9 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -1 c1"
// signature: clang/*/returned-object/missing/result/destructor-throws*
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2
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

T make() { X guard(1); return T(2); }
void run() { T got = make(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
