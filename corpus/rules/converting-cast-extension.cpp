// source: CWG2666
// basis: unsettled
// rule: converting-cast-extension: [class.temporary] the wording leaves out a cast that needs a user-defined conversion, and compilers mostly extend through it.
// trace: f [seed=0] T(1) work() ~T() returns
// shows-on: none
struct T { T(int); ~T(); };
void work();

void f() {
  const T& kept = static_cast<const T&>(1);
  work();
}
