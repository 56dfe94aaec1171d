// source: none
// flags: -std=c++17
// basis: latitude
// rule: evaluation, parameter: [over.match.oper] an overloaded += evaluates right then left and << left then right, and parameters die in reverse.
// expect: +2 +1 -1 -2 m0 +3 +4 -4 -3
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

struct Q : T { using T::T; };
void operator+=(Q, Q) {}
void operator<<(Q, Q) {}
void run() { Q(1) += Q(2); mark(0); Q(3) << Q(4); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
