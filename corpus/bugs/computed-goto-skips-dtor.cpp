// source: GCC Bugzilla PR37722
// flags: -std=c++17
// basis: unsettled
// rule: indirect-jump: GNU extension ([stmt.dcl] by analogy): a jump out of a scope either destroys its objects or is refused; GCC documents that it does neither.
// expect: +1 -1 m1
// shows-on: g++-9 -O0/-O2, g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2 => "+1 m1"
// right-on: none
// lacking: clang++-16, clang++-19, clang++-22
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

void run() {
  void* volatile target = &&out;
  { T local(1); goto *target; }
out:
  mark(1);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
