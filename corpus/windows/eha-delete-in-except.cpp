// source: llvm/llvm-project #129386, #109576
// flags: --target=x86_64-pc-windows-msvc -fasync-exceptions
// basis: firm
// rule: delete-storage, objects-beside-try: [expr.delete] a delete-expression in an __except block is valid, and destroys its object once.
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

__attribute__((noinline)) void work(Obj *p) {
  __try { RaiseException(0xE0000001, 0, 0, 0); }
  __except (1) { delete p; }
}
int main() { work(new Obj(1)); printf("end"); }
