// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject, parameter: [class.inhctor.init] an inherited constructor takes its parameter once, before any base is built, and a throw destroys the bases before the parameter.
// expect: +1 +2 +3 m1 +4 -4 -3 -2 -1 c7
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

struct First { T t{2}; };
struct Second { T t{3}; template <class V> Second(V, T p) { mark(p.id); } };
template <class... Bases> struct Joined : Bases... {
  using Second::Second;
  T member{4};
  int code = boom(7);
};
void run() { Joined<First, Second> j('x', T(1)); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
