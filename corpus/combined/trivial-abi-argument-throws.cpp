// source: none
// flags: -std=c++17
// basis: firm
// rule: callee-parameter, parameter: [expr.call] a parameter that is already built is destroyed once if a later argument throws, whoever would have destroyed it after the call.
// expect: +1 -1 c7 +2 m2 -2 c8
// shows-on: none
extern "C" int printf(const char*, ...);
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct [[clang::trivial_abi]] Small {
  int id;
  Small(int i) : id(i) { printf("+%d ", id); }
  Small(const Small& o) : id(o.id + 100) { printf("+%d ", id); }
  ~Small() { printf("-%d ", id); }
};
struct Taker { Taker(Small s, int k) { mark(s.id); boom(k); } };
Small make(int i) { return i; }
void run() { attempt([] { Taker{make(1), boom(7)}; }); Taker{make(2), 8}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
