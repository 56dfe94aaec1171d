// source: none
// flags: -std=c++17
// basis: unsettled
// rule: statement-expression, temporary: GNU extension: continue, goto and throw out of a statement expression destroy its variables and the temporaries around it.
// expect: +1 +2 -2 -1 +1 +2 +3 -2 m3 -3 -1 +1 +2 -2 -1 +4 +5 -5 -4 c7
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

void run() {
  for (int i = 0; i < 5; ++i) {
    T(1), mark(({ T local(2); if (i == 0) continue; if (i == 2) goto out; T(3); }).id);
  }
out:
  T pair[2] = {4, ({ T local(5); boom(7); })};
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
