// source: none
// flags: -std=c++17
// basis: unsettled
// rule: cleanup-attribute, scope-exit: GNU extension: a cleanup function takes its variable's place among destructors on every exit, and does not run if the initialiser throws.
// expect: +1 +2 -2 m10 -1 +1 +2 m2 +3 -3 m102 -2 m11 -1 +1 -1 c7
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

void release(int* p) { mark(*p); }
void inspect(T* p) { mark(100 + p->id); }
void run() {
  for (int i = 0;; ++i) {
    T first(1);
    __attribute__((cleanup(release))) int handle = i == 2 ? boom(7) : 10 + i;
    if (i == 0) { T second(2); continue; }
    __attribute__((cleanup(inspect))) T second(2);
    mark(second.id);
    T third(3);
  }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
