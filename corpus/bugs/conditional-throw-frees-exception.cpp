// source: none
// flags: -std=c++17
// basis: firm
// rule: exception-storage: [except.throw] an exception that has been thrown lives until its last handler ends.
// trace: f [arg.fine#1=0] Key@1() Error@2(@1) ~Key@1() escapes(Error) ~Error@2()
// shows-on: clang++-14 -O0/-O2, clang++-16 -O0/-O2, clang++-19 -O0/-O2, clang++-22 -O0/-O2 => "f"
// signature: clang/*/exception-storage/extra/storage/any*+conditional*
// right-on: g++-11 -O0/-O2, g++-12 -O0/-O2

struct Key { Key() noexcept; ~Key(); };
struct Error { Error(const Key&) noexcept; ~Error(); };

int f(bool fine) { return fine ? 1 : throw Error(Key()); }
