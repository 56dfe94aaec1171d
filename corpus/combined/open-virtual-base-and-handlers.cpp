// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject, catch-parameter, exception-object: [except.ctor], [except.handle] a virtual base is destroyed last, before any handler, and a handler's variables before its parameter.
// trace: build [Part#2=throw] Root@1(2) Part@2() Part@3() throw ~Part@2() ~Root@1() escapes
// trace: build [Part#1=throw:Error,report#1=throw] Root@1(2) Part@2() throw(Error) ~Root@1() Error@3(@4) Part@5() report(@3) throw ~Part@5() ~Error@3() escapes
// shows-on: none

struct Error { Error(const Error&) noexcept; ~Error(); };
struct Root { Root(int); ~Root(); };
struct Part { Part(); ~Part(); };
struct Middle : virtual Root { Part part; Middle() : Root(1) {} };
struct Leaf : Middle { Part last; Leaf() : Root(2) {} };
void report(const Error&);

void build() try { Leaf leaf; } catch (Error e) { Part part; report(e); }
