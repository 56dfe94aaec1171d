// source: none
// flags: -std=c++17
// basis: latitude
// rule: new-storage, parameter: [expr.new] it is unspecified whether placement delete gets the same argument object as placement new (CWG1935); only reuse is listed.
// expect: +1 new delete1 -1 c7
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct N { N() { boom(7); } static void* operator new(decltype(sizeof 0) n, T t) { printf("new "); return ::operator new(n); } static void operator delete(void* p, T t) { printf("delete%d ", t.id); } };
void run() { new (T(1)) N; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
