// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary, aggregate-element, handler: [expr.dynamic.cast], [expr.typeid] a failed reference cast and typeid through a null pointer throw, and unwind like any call.
// expect: +1 +2 -2 -1 cast +3 -3 typeid
// shows-on: none
#include <typeinfo>
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Base { T t; Base(int i) : t(i) {} virtual ~Base() {} };
struct Derived : Base { int extra = 0; };
struct Pair { T first; int second; };
int narrow(const Base& b) { return dynamic_cast<const Derived&>(b).extra; }
Base* volatile none = nullptr;
void run() {
  try { Base b(1); Pair p{2, narrow(b)}; } catch (const std::bad_cast&) { printf("cast "); }
  try { T(3), mark(typeid(*none) == typeid(Base)); } catch (const std::bad_typeid&) { printf("typeid "); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
