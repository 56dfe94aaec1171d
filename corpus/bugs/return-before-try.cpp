// source: none
// basis: firm
// rule: returned-object: [stmt.return] a function whose result may throw from its destructor may return before a try block.
// trace: f [seed=0] returns
// shows-on: g++-12 -O0/-O2 => "f"
// fails-as: gcc/linux/crash/Segmentation-fault/unknown
struct A {
  ~A() noexcept(false);
};
A f() {
  return A();
  try {
  } catch (...) {
  }
  return A();
}
