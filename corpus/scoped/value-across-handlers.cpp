// source: none
// basis: firm
// rule: evaluation: [intro.abstract] a variable keeps its value across handlers.
// trace: sum [next#1=4,next#2=throw:int,next#3=throw] next()=4 next() throw(int) next() throw report(5) returns
// trace: sum [next#1=4,next#2=throw:int,next#3=2,next#4=throw] next()=4 next() throw(int) next()=2 next() throw report(7) returns
// shows-on: none

// Clang 22 at -O2: win-eh-prepare stores poison over 'total' on entry to the inner handler. If the first call there
// throws, report() gets that value. WebAssembly shows it at run time. On x86-64 Windows the IR is just as wrong,
// but the runs that were tried came out right, so only a proof sees it there.
int next();
void report(int) noexcept;

void sum() {
  unsigned total = 1;
  try {
    try { total += next(); next(); }
    catch (int) { total += next(); next(); }
  } catch (...) {}
  report(total);
}
