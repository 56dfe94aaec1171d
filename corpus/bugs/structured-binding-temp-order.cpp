// source: CWG2867 (GCC tests dr2867-*)
// flags: -std=c++17
// basis: firm
// rule: binding-temporary: [class.temporary] with CWG2867: the temporaries of the initialiser last to the end of the structured binding declaration, so they outlive the get() calls.
// expect: +1 +2 m0 -1 m1 -2
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -1 m0 m1 -2"
// signature: gcc/*/binding-temporary/out-of-order/*
// signature: clang/*/binding-temporary/out-of-order/*
// right-on: g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

namespace std {
template <class> struct tuple_size;
template <decltype(sizeof 0), class> struct tuple_element;
}
struct Box { T t; template <int I> int get() { return mark(I); } };
template <> struct std::tuple_size<Box> { static constexpr int value = 1; };
template <> struct std::tuple_element<0, Box> { using type = int; };
Box wrap(const T&) { return Box{2}; }
void run() { auto [only] = wrap(T(1)); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
