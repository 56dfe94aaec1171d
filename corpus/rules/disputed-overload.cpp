// source: P1825, CWG2137
// basis: unsettled
// rule: disputed-overload: [class.copy.elision] where a defect report has changed which overload is chosen, it is the one that Clang 22 chooses.
// expect: move move move
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2 => "copy copy copy"
extern "C" int printf(const char*, ...);
struct A {
  A() {}
  A(const A&) { printf("copy "); }
  A(A&&) { printf("move "); }
};
struct Derived : A {};

A reference(A&& a) { return a; }
A sliced() { Derived derived; return derived; }
void parameter(A a) { throw a; }

int main() {
  reference(A());
  sliced();
  try { parameter(A()); } catch (...) {}
}
