// source: llvm/llvm-project #82917
// flags: --target=x86_64-pc-windows-msvc -fasync-exceptions
// basis: unsettled
// rule: objects-beside-try: a compiler may refuse a temporary beside __try, but must not crash.
// expect: +1 -1 end
// shows-on: none
// sometimes-on: clang++-19 -O2 => crash
// right-on: clang++-22 -O0/-O2
// lacking: clang++-16
extern "C" int printf(const char *, ...);
struct Obj {
  int id;
  Obj(int n) : id(n) { printf("+%d ", id); }
  Obj(const Obj &o) : id(o.id + 10) { printf("+%d ", id); }
  ~Obj() { printf("-%d ", id); }
};
extern "C" void RaiseException(unsigned, unsigned, unsigned, void *);

int main() {
  __try { RaiseException(0xE0000001, 0, 0, 0); }
  __except (1) { Obj(1); }
  printf("end");
}
