// source: none
// flags: -std=c++17
// basis: unsettled
// rule: throwing-exception-destructor: [except.throw] (by intent) an exception from the destructor of an exception object leaves the handler like any other.
// expect: +1 +2 m1 -2 -1 c2
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
struct X {  // traced object whose destructor throws its id
  int id;
  X(int i) : id(i) { printf("+%d ", id); }
  ~X() noexcept(false) { printf("-%d ", id); throw id; }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() {
  T outer(1);
  try { throw X(2); } catch (X&) { mark(1); }
  mark(2);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
