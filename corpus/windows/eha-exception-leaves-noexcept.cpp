// source: none
// flags: --target=x86_64-pc-windows-msvc -fasync-exceptions
// basis: firm
// rule: handler: [except.spec] a C++ exception that would leave a noexcept function terminates, also under /EHa.
// trace: f [seed=0] terminate
// shows-on: clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
// lacking: clang++-16

static void sealed() noexcept { throw 1; }

int f() {
  try { sealed(); } catch (int) { return 1; }
  return 0;
}
