// source: llvm/llvm-project PR #162546
// flags: --target=x86_64-w64-windows-gnu -static
// basis: firm
// rule: handler: [except.handle] a handler for a const reference to a pointer sees the thrown pointer.
// expect: same1 end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2 => "same0 end"
// right-on: clang++-22 -O0/-O2, x86_64-w64-mingw32-g++ -O0/-O2
extern "C" int printf(const char *, ...);
int target;
int main() {
  try { throw &target; } catch (int *const &p) { printf("same%d ", p == &target); }
  printf("end");
}
