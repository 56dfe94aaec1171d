// source: none
// flags: -std=c++17
// basis: latitude
// rule: return-elision, throw-elision, parameter: [class.copy.elision] a parameter is moved and never elided; a returned or thrown variable is moved or elided.
// expect: +1 1>11 -1 11>21 -11 c21 -21
// expect: +1 1>11 -1 c11 -11
// expect: +1 1>11 11>21 -11 -1 21>31 -21 c31 -31
// expect: +1 1>11 11>21 -11 -1 c21 -21
// shows-on: none
extern "C" int printf(const char*, ...);

struct Moved {
  int id;
  Moved(int i) : id(i) { printf("+%d ", id); }
  Moved(Moved&& o) : id(o.id + 10) { printf("%d>%d ", o.id, id); }
  Moved(const Moved& o) : id(o.id + 100) { printf("copy "); }
  ~Moved() { printf("-%d ", id); }
};
Moved pass(Moved m) { Moved local = static_cast<Moved&&>(m); return local; }
void run() {
  try { Moved got = pass(1); throw got; } catch (Moved& m) { printf("c%d ", m.id); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
