// source: CWG2257
// flags: -std=c++17
// basis: firm
// rule: abandoned-static-temporary: [except.ctor] when the initialisation of a static variable throws, the temporaries that it would have extended are destroyed by unwinding.
// expect: +1 -1 c7
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "+1 c7 -1"
extern "C" int printf(const char*, ...);
struct T {
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }

struct Ref { const T& r; int n; };
void run() { static Ref held{T(1), boom(7)}; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
}
