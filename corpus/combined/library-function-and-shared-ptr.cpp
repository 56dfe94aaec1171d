// source: none
// flags: -std=c++17
// basis: firm
// rule: unwinding, parameter: [except.ctor] unwinding destroys a std::function with its captures, and the last shared_ptr destroys its object.
// expect: +1 +2 m2 +3 -3 -2 -1 c7
// shows-on: none
#include <functional>
#include <memory>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
int mark(int k) { printf("m%d ", k); return k; }

void call(std::function<void()> f) { T local(2); f(); }
void run() {
  auto shared = std::make_shared<T>(1);
  call([shared] { mark(shared.use_count()); T local(3); boom(7); });
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
