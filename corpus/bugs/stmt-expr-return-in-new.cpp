// source: GCC Bugzilla PR118763
// flags: -std=c++17
// basis: unsettled
// rule: statement-expression, new-storage: GNU extension ([expr.new] by analogy): allocation comes before the initialiser, and leaving the initialiser early must not leak it.
// expect: new delete m1
// shows-on: g++-11 -O0/-O2 => "m1"; g++-12 -O0/-O2, clang++-13 -O0/-O2, clang++-14 -O0/-O2, clang++-15 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "new m1"
// right-on: g++-9 -O0/-O2, g++-16 -O0/-O2
extern "C" int printf(const char*, ...);
int mark(int k) { printf("m%d ", k); return k; }
volatile bool yes = true;
struct Heap {  // traced allocation functions
  static void* operator new(decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void* operator new[](decltype(sizeof 0) n) { printf("new "); return ::operator new(n); }
  static void operator delete(void* p) { printf("delete "); ::operator delete(p); }
  static void operator delete[](void* p) { printf("delete "); ::operator delete(p); }
};

struct Node : Heap { int v; Node(int i) : v(i) {} };
Node* make() { return new Node(({ if (yes) return nullptr; 1; })); }
void run() { make(); mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
