// source: llvm/llvm-project #67074, #124306; CWG2176
// flags: -std=c++17
// basis: firm
// rule: returned-object: [except.ctor] the return value is newer than the remaining locals, so unwinding destroys it before them.
// expect: +1 +2 +3 -2 -3 -1 c2 +4 -4
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 +3 -2 -1 c2 +4 -4"; g++-12 -O0/-O2, g++-16 -O0/-O2 => "+1 +2 +3 -2 -1 -3 c2 +4 -4"
// fails-as: gcc/linux/returned-object/missing/result/destructor-throws gcc/linux/returned-object/out-of-order/result/destructor-throws
// signature: gcc/*/returned-object/*/result/destructor-throws*
// signature: clang/*/returned-object/missing/result/destructor-throws*
// right-on: none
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

T make() {
  try { T older(1); X guard(2); return T(3); }
  catch (int k) { printf("c%d ", k); }
  return T(4);
}
void run() { T got = make(); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
