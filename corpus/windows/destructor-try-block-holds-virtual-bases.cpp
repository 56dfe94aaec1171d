// source: none
// flags: --target=x86_64-pc-windows-msvc
// basis: firm
// rule: destroyed-subobject: [except.handle] virtual bases too are destroyed before the handler of a destructor's function-try-block.
// trace: f [work#1=throw] Base() work() throw ~Base() handled() returns
// shows-on: none

void work();
void handled() noexcept;
struct Base { Base() noexcept; ~Base(); };
struct Derived : virtual Base {
  ~Derived() try { work(); } catch (...) { handled(); return; }
};

void f() { Derived object; }
