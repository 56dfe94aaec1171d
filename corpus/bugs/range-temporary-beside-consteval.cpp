// source: none
// flags: -std=c++2b
// basis: firm
// rule: range-temporary: [class.temporary] a temporary of a range initialiser is destroyed once, also where it holds an immediate invocation.
// trace: f [seed=0] Range(0,0) ~Range() returns
// shows-on: clang++-19 -O0, clang++-22 -O0, clang++-23 -O0 => "f"; clang++-19 -O2, clang++-22 -O2, clang++-23 -O2 => "<compiler crash>"
// fails-as: clang/linux/crash/signal/addNodeToList-insertInto clang/linux/range-temporary/repeated/temporary/scope-end
// signature: clang/*/range-temporary/repeated/*+consteval*
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2

consteval int zero() { return 0; }
struct Range {
  Range(int, int) noexcept;
  ~Range();
  const int* begin() const { return nullptr; }
  const int* end() const { return nullptr; }
};
static const Range& same(const Range& range) { return range; }

void f() {
  for (int each : same(Range(zero(), zero()))) {}
}
