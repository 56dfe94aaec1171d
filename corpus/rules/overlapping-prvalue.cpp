// source: none
// flags: -std=c++20
// basis: unsettled
// rule: overlapping-prvalue: [dcl.init.general] a call initialises a no_unique_address member with no copy, though the ABI cannot always allow it (CWG2403).
// expect: +1 +2 m1 -2 -1
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

T make(int i) { return T(i); }
struct Owner {
  [[no_unique_address]] T shared;
  T own{2};
  Owner() : shared(make(1)) {}
};
void run() { Owner o; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
