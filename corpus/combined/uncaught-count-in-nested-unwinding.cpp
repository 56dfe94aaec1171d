// source: none
// flags: -std=c++17
// basis: firm
// rule: unwinding, exception-object, handler: [except.throw] an exception is uncaught from its throw or rethrow until a handler is active, also inside a destructor that unwinding called.
// expect: a1 b2 c1 d0 e1 f0
// shows-on: none
#include <exception>
extern "C" int printf(const char*, ...);
int boom(int k) { throw k; }

void show(char tag) { printf("%c%d ", tag, std::uncaught_exceptions()); }
template <class Body> struct Finally { Body body; ~Finally() { body(); } };
template <class Body> Finally(Body) -> Finally<Body>;
void run() {
  try {
    try {
      Finally outer{[] {
        show('a');
        try { Finally inner{[] { show('b'); }}; boom(8); } catch (int) { show('c'); }
      }};
      boom(7);
    } catch (...) {
      Finally again{[] { show('e'); }};
      show('d');
      throw;
    }
  } catch (int) { show('f'); }
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
