// source: none
// basis: firm
// rule: extended-temporary: [except.ctor] an array that a reference extends is destroyed when a temporary of its initialiser throws from its destructor.
struct T { T(int); ~T(); };
struct Throws { ~Throws() noexcept(false); };

void f() { const T (&row)[1]{(Throws(), 1)}; }
