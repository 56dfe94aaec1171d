// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary, constructed-subobject: [class.base.init] each member's initialiser is a full-expression of its own, in declaration order, whether it is written in the class or the constructor.
// expect: +1 +2 -1 +3 +4 -3 +102 +5 -5 -102 -4 -2 c7
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Owner {
  T a{T(1).id + 1};
  T b{9};
  int c = [copy = a, this] { T local(b.id + 1); return boom(7); }();
  Owner(int) : b(T(3).id + 1) {}
};
void run() { Owner o(0); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
