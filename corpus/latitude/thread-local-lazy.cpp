// source: none
// flags: -std=c++17
// basis: latitude
// rule: thread-local-start: [basic.start.dynamic] the thread-local globals of a file may be initialised before main or at the first use of one; only the second is listed.
// expect: m1 +1 +2 m2 -2 -1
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

thread_local T a(1), b(2);
int main() { mark(1); a.id; mark(a.id + 1); }
