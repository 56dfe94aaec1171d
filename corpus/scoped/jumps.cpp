// source: none
// basis: firm
// rule: scope-exit: [stmt.dcl] every jump destroys the variables that are active where it starts and not where it ends.
// trace: leave_a_loop [done#1=0,done#2=1] Lock@1(1) done()=false ~Lock@1() Lock@2(1) done()=true ~Lock@2() returns
// trace: every_exit [done#1=0,pick#1=1,pick#2=5] Lock@1(0) Lock@2(1) done()=false Lock@3(2) pick()=1 Lock@4(3) pick()=5 ~Lock@4() ~Lock@3() ~Lock@2() ~Lock@1() returns(5)
// trace: every_exit [done#1=0,pick#1=2,done#2=1] Lock@1(0) Lock@2(1) done()=false Lock@3(2) pick()=2 ~Lock@3() ~Lock@2() Lock@4(1) done()=true ~Lock@4() ~Lock@1() returns(-1)
// trace: every_exit [done#1=0,pick#1=3] Lock@1(0) Lock@2(1) done()=false Lock@3(2) pick()=3 ~Lock@3() ~Lock@2() ~Lock@1() returns(-1)
// shows-on: none

// One cleanup with several destinations.
struct Lock { Lock(int); ~Lock(); };
bool done();
int pick();

void leave_a_loop() { for (;;) { Lock lock(1); if (done()) break; } }

int every_exit() {
  Lock whole(0);
again:
  Lock round(1);
  while (!done()) {
    Lock step(2);
    switch (pick()) {
      case 0: continue;
      case 1: { Lock arm(3); return pick(); }
      case 2: goto again;
      case 3: goto out;
    }
  }
out:
  return -1;
}
