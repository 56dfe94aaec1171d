// source: none
// flags: -std=c++17
// basis: latitude
// rule: static-object, evaluation: [basic.start.dynamic] the initialisation of a static member of a template is unordered, and destruction is in reverse.
// expect: +1 +2 +3 m1 -3 -2 -1
// expect: +2 +1 +3 m1 -3 -1 -2
// expect: +1 +3 +2 m1 -2 -3 -1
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

template <int N> struct S { static inline T t{N}; };
T a(1);
int use = S<2>::t.id;
T b(3);
int main() { mark(1); }
