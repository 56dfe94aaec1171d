// source: none
// basis: firm
// rule: extended-temporary: [except.ctor] an array that a reference extends is destroyed when a temporary of its initialiser throws from its destructor.
// trace: f [~Throws#1=throw] T(1) ~Throws() throw ~T() escapes
// shows-on: g++-11 -O0/-O2, g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2, clang++-23 -O0/-O2 => "f"
struct T { T(int); ~T(); };
struct Throws { ~Throws() noexcept(false); };

void f() { const T (&row)[1]{(Throws(), 1)}; }
