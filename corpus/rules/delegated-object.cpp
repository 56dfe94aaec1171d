// source: none
// flags: -std=c++17
// basis: firm
// rule: delegated-object: [except.ctor] when the body of a delegating constructor throws, the object's destructor runs.
// expect: +1 +2 -2 m1 -1 c7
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

struct Owner {
  T m;
  Owner(int i) : m(i) {}
  Owner() : Owner(1) { T local(2); boom(7); }
  ~Owner() { mark(1); }
};
void run() { Owner o; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
