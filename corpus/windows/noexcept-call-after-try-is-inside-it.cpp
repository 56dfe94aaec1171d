// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler: an __except does not take an exception that is raised after its __try has ended, also through a noexcept function.
// trace: f [ask#1=0,work#1=throw:0xe0000001] ask()=false work() raise(0xe0000001) escapes(0xe0000001)
// shows-on: clang++-16 -O2, clang++-19 -O2, clang++-22 -O2 => "f"
bool ask();
void work();
static void quietly() noexcept { work(); }
void f() {
  __try {
    ask() ? throw 0 : 0;
  } __except (1) {
  }
  quietly();
}
