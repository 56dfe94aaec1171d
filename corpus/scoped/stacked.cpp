// source: none
// basis: firm
// rule: scope-exit, unwinding: [except.ctor] a throw destroys the variables constructed so far, newest first.
// trace: one_scope [work#2=throw] work() work() throw ~Lock() escapes
// trace: two_scopes [work#1=throw] work() throw ~Lock() escapes
// trace: two_scopes [work#2=throw] work() work() throw ~File() ~Lock() escapes
// trace: no_call_between [seed=0] work() ~File() ~Lock() returns
// trace: call_in_branch [arg.more#1=1,work#2=throw] work() work() throw ~Lock() escapes
// shows-on: none

// Calls under the same cleanups should share a landing pad, and an inner pad should fall into the outer one.
struct Lock { ~Lock(); };
struct File { ~File(); };
void work();

void one_scope() { Lock lock; work(); work(); }
void two_scopes() { Lock lock; work(); File file; work(); }
void no_call_between() { Lock lock; File file; work(); }
void call_in_branch(bool more) { Lock lock; if (more) work(); work(); }
