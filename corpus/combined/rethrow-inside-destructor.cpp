// source: none
// flags: -std=c++17
// basis: firm
// rule: exception-object, catch-parameter: [except.throw] an exception that is rethrown and caught again while its handler is being left is destroyed once, when the last handler ends.
// expect: +1 m1 +2 m1 -1 m2 -2
// shows-on: none
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Peek { ~Peek() { try { throw; } catch (T& t) { mark(t.id); } } };
void run() {
  try {
    try { throw T(1); }
    catch (T&) {
      { Peek early; }
      Peek late;
      throw T(2);
    }
  } catch (T& t) { mark(t.id); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
