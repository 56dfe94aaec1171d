// source: none
// flags: -std=c++17
// basis: latitude
// rule: aggregate-element, temporary: [except.ctor], [class.temporary] the temporaries last until the throw, but are not ordered against the finished members; only the order of one common stack is listed.
// expect: +1 +2 +3 +4 -4 -3 -2 -1 c7
// shows-on: g++-11 -O0/-O2 => "+1 +2 -1 +3 +4 -3 -4 -2 c7"
// fails-as: gcc/linux/temporary/out-of-order/temporary/exception
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Trio { T a, b, c; };
void run() { Trio t{T(1).id + 1, T(3).id + 1, boom(7)}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
