// source: none
// flags: -std=c++17
// basis: firm
// rule: returned-object, exception-object: [except.ctor] when a return from a handler is abandoned by a throwing destructor, the returned aggregate is destroyed before it is built again.
// expect: +1 +2 +3 -1 -3 -2 c1 +4 +5 m4 -5 -4
// shows-on: g++-11 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 +3 -1 c1 +4 +5 m4 -5 -4"
// fails-as: gcc/linux/returned-object/missing/result/destructor-throws
// signature: gcc/*/returned-object/*/result/destructor-throws*
// signature: clang/*/returned-object/missing/result/destructor-throws*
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
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

struct Pair { T a, b; };
void run() {
  auto [a, b] = []() -> Pair {
    for (int round = 0;; ++round) {
      try {
        if (round == 1) return {4, 5};
        try { boom(7); } catch (int) { X guard(1); return {2, 3}; }
      } catch (int k) { printf("c%d ", k); }
    }
  }();
  mark(a.id);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
