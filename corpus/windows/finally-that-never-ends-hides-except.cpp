// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler: the filter of an __except is asked, also when a __finally inside it never ends.
// trace: f [work#1=throw] work() throw die() throw returns(2)
// shows-on: clang++-22 -O2, clang++-23 -O2 => "f"

void work();
[[noreturn]] void die();
static int asked;

int f() {
  __try {
    __try { work(); } __finally { die(); }
  } __except (++asked) { return asked; }
  return 0;
}
