// source: none
// flags: -std=c++17
// basis: firm
// rule: scope-exit, unwinding: [stmt.pre], [stmt.while] a condition's variable lives through every branch and is made anew each round, also when its conversion throws.
// expect: +10 +1 +11 +0 m0 -0 -11 -1 +2 +12 m2 -12 -2 +3 -3 -10 c7
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

struct Test : T {
  using T::T;
  operator int() const { return id == 3 ? boom(7) : id; }
};
void run() {
  int n = 0;
  if (T outer(10); n == 0)
    while (Test round{++n})
      switch (T inner(10 + n); round.id) {
        case 1:
          if (Test zero{0}) break;
          else { mark(zero.id); continue; }
        default: mark(2);
      }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
