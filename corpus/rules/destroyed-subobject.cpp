// source: none
// flags: -std=c++17
// basis: firm
// rule: destroyed-subobject: [class.dtor], [except.ctor] members and bases are destroyed in reverse, also after one of them throws.
// expect: +1 +2 +3 +4 m1 -4 -3 -2 -1 c3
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

struct Owner : T {
  T a{2};
  X b{3};
  T c{4};
  Owner() : T(1) {}
  ~Owner() noexcept(false) { mark(1); }
};
void run() { Owner o; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
