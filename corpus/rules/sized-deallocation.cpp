// source: none
// flags: -std=c++17
// basis: latitude
// rule: sized-deallocation: [new.delete.single] a call of the global operator delete with a size may be changed to a call of the one without.
// expect: +1 -1 sized
// expect: +1 -1 unsized
// shows-on: none
#include <cstdlib>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};

void* operator new(std::size_t n) { return std::malloc(n); }
void operator delete(void* p) noexcept { printf("unsized "); std::free(p); }
void operator delete(void* p, std::size_t) noexcept { printf("sized "); std::free(p); }
T* volatile kept;
void run() { kept = new T(1); delete kept; }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
