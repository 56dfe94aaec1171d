// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary, scope-exit, static-guard: [class.temporary], [stmt.dcl] conditional temporaries and a static's guard follow the values of variables that another file defines.
// trace: choose [verbose#1=0,level#1=1,Lock::get#1=throw] Lock@1(2) Lock::get(@1) throw ~Lock@1() escapes
// trace: twice [Lock::get#1=throw,Lock::get#2=5] Lock@1(3) Lock::get(@1) throw ~Lock@1() Lock@2(3) Lock::get(@2)=5 ~Lock@2() Log::write(@3,5) returns
// shows-on: none

struct Lock { Lock(int); ~Lock(); int get() const; };
struct Log { void write(int); };
extern bool verbose;
extern int level;
extern Log journal;
extern int results[2];

void choose() { results[1] = verbose ? Lock(1).get() : level > 0 && Lock(2).get(); }
void twice() {
  for (int i = 0; i < 2; ++i) {
    try { static int cached = Lock(3).get(); journal.write(cached); } catch (...) { level = i; }
  }
}
