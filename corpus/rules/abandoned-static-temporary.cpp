// source: CWG1634
// flags: -std=c++17
// basis: unsettled
// rule: abandoned-static-temporary: [class.temporary] a temporary bound by a static variable lasts until exit, also if the rest of the initialiser throws.
// expect: +1 c7 -1
// shows-on: none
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
