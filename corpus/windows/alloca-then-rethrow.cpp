// source: llvm/llvm-project #60914
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: handler: [except.handle] a rethrow from an inner handler reaches the enclosing one, with or without alloca in the frame.
// expect: +1 +2 -2 inner outer5 -1 end
// shows-on: clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "+1 +2 -2 inner inner inner ..."
// fails-as: clang/msvc/evaluation/crash/none/any clang/msvc/handler/wrong-course/exception/any
extern "C" int printf(const char *, ...);
struct Obj {
  int id;
  Obj(int n) : id(n) { printf("+%d ", id); }
  Obj(const Obj &o) : id(o.id + 10) { printf("+%d ", id); }
  ~Obj() { printf("-%d ", id); }
};

volatile int size = 24;
void *volatile sink;
__attribute__((noinline)) void work() {
  Obj a(1);
  try {
    sink = __builtin_alloca(size);
    try { Obj b(2); throw 5; }
    catch (int &) { printf("inner "); throw; }
  } catch (int &v) { printf("outer%d ", v); }
}
int main() { work(); printf("end"); }
