// source: none
// flags: -std=c++17
// basis: firm
// rule: extended-temporary, temporary: [class.temporary] extension passes through members, casts, commas and conditionals, but not through a call.
// expect: +1 +2 +3 -1 +6 +7 +8 -8 +9 +10 m0 -10 -9 -7 -6 -3 -2 c7
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "+1 +2 +3 -1 +6 +7 +8 -8 +9 +10 -10 -9 m0 -7 -6 -3 -2 c7"
// fails-as: gcc/linux/extended-temporary/out-of-order/temporary/exception
// signature: gcc/*/extended-temporary/out-of-order/*+member-pointer*
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

struct Pair { T a, b; };
struct Derived : T { using T::T; };
const T& same(const T& t) { return t; }
volatile bool yes = true;
void run() {
  const T& member = (T(1), Pair{2, 3}.b);
  const T& chosen = !yes ? static_cast<const T&>(Derived(5)) : static_cast<const T&>(Pair{6, 7}.a);
  const T& dangling = same(T(8));
  T Pair::*which = &Pair::b;
  T&& pointed = Pair{9, 10}.*which;
  boom(mark(0) + 7);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
