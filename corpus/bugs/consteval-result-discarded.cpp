// source: llvm/llvm-project #157278; CWG2962 (open)
// flags: -std=c++20
// basis: unsettled
// rule: immediate-result: [class.temporary] a discarded class result of a consteval call is still a temporary and is destroyed (its constructor ran at compile time, so no +1).
// expect: -1 m1
// shows-on: clang++-13 -O0/-O2 => "<compiler crash>"; clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "m1"
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2
#if !(__cpp_consteval || __clang_major__ >= 13)
#error UNSUPPORTED
#endif
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }

struct Token {
  int id;
  constexpr ~Token() { if (!__builtin_is_constant_evaluated()) printf("-%d ", id); }
};
consteval Token issue(int i) { return Token{i}; }
void run() { (void)issue(1); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
