// source: none
// flags: -std=c++17
// basis: firm
// rule: exception-storage: Itanium ABI 2.4: if the initialisation of an exception object throws, its storage is freed and its destructor does not run.
// trace: raise [Error#1=throw] Error() throw escapes
// trace: raise_code [code#1=throw] code() throw escapes
// shows-on: none

struct Error { Error(); ~Error(); };
int code();

void raise() { throw Error(); }
void raise_code() { throw code(); }
