// source: none
// flags: -std=c++17
// basis: firm
// rule: handler, catch-parameter: [except.handle] a handler matches an unambiguous public base, by value or through a pointer, and a change to a copy does not reach the exception object.
// expect: +1 +2 +3 +103 m103 -103 m3 -3 -2 -1 +1 +2 +3 m2 -3 -2 -1 m1
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Root { T t; Root(int i) : t(i) {} };
struct Left : Root { Left() : Root(1) {} };
struct Right : Root { Right() : Root(2) {} };
struct Extra { T extra{3}; };
struct Error : Left, Right, Extra {};
void run() {
  try {
    try { throw Error(); }
    catch (Root&) { mark(0); }
    catch (Extra copy) { mark(copy.extra.id++); --copy.extra.id; throw; }
  } catch (const Extra& e) { mark(e.extra.id); }
  try { throw new Error; }
  catch (Root*) { mark(0); }
  catch (const Right* p) { mark(p->t.id); delete static_cast<const Error*>(p); }
  try { throw nullptr; } catch (int) { mark(0); } catch (Left* p) { mark(p == nullptr); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
