// source: none
// flags: -std=c++17
// basis: firm
// rule: new-storage, unwinding: [class.union.general], [expr.new] a variant member lives from its placement new to its explicit destructor call, and is not destroyed if its constructor throws.
// expect: +1 -1 c2 +3 +103 -103 -3 c7
// shows-on: none
#include <new>
#include <utility>
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};
int boom(int k) { throw k; }
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

template <class V> struct Optional {
  union { char none; V value; };
  bool full = false;
  Optional() : none() {}
  Optional(const Optional& o) : Optional() { if (o.full) emplace(o.value); boom(7); }
  ~Optional() { reset(); }
  void reset() { if (std::exchange(full, false)) value.~V(); }
  template <class... A> void emplace(A&&... a) {
    reset();
    ::new (static_cast<void*>(&value)) V(std::forward<A>(a)...);
    full = true;
  }
};
void run() {
  Optional<F> slot;
  fuse = 2;
  slot.emplace(1);
  attempt([&] { slot.emplace(2); });
  slot.emplace(3);
  Optional<F> copy(slot);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
