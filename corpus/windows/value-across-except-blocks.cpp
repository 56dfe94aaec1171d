// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: evaluation: [intro.abstract] a variable keeps its value across nested __except blocks.
// trace: f [next#1=throw,next#2=throw] next() throw next() throw report(0) returns
// shows-on: clang++-16 -O2, clang++-19 -O2, clang++-22 -O2, clang++-23 -O2 => "f"
// fails-as: clang/msvc/evaluation/wrong-value/none/any
int next();
void work();
void report(int);

void f() {
  int total = 0;
  __try {
    total += next();
    work();
  } __except (1) {
    __try {
      total += next();
      work();
    } __except (1) {
      report(total);
    }
  }
}
