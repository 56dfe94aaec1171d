// source: none
// basis: firm
// rule: unwinding, handler: [except.ctor] unwinding destroys what was constructed since the try block was entered, and no more.
// trace: around_a_try [work#1=throw:int] Lock@1(1) Lock@2(2) work() throw(int) ~Lock@2() work() ~Lock@1() returns
// trace: around_a_try [work#1=throw] Lock@1(1) Lock@2(2) work() throw ~Lock@2() ~Lock@1() escapes
// trace: around_a_try [work#1=throw:int,work#2=throw] Lock@1(1) Lock@2(2) work() throw(int) ~Lock@2() work() throw ~Lock@1() escapes
// trace: handler_delegates [work#1=throw:bool] Lock@1(1) work() throw(bool) ~Lock@1() Lock@2(2) work() ~Lock@2() escapes(bool)
// trace: handler_delegates [work#1=throw:bool,work#2=throw:int] Lock@1(1) work() throw(bool) ~Lock@1() Lock@2(2) work() throw(int) ~Lock@2() work() returns
// shows-on: none

// 'inner' dies before the handler. 'outer' dies after it, or while unwinding if the handler is passed by or throws.
struct Lock { Lock(int); ~Lock(); };
void work();

void around_a_try() {
  Lock outer(1);
  try { Lock inner(2); work(); } catch (int) { work(); }
}

void handler_delegates() {
  try {
    try { Lock lock(1); work(); } catch (bool) { Lock lock(2); work(); throw; }
  } catch (int) { work(); }
}
