// source: none
// flags: -std=c++17
// basis: latitude
// rule: trivial-copy: [class.temporary] a trivially copyable result may be built in place, or in a temporary and copied.
// expect: 1
// expect: 0
// shows-on: none
extern "C" int printf(const char*, ...);

struct Large {
  const Large* self = this;
  long padding[8] = {};
};
Large make() { return Large(); }

int main() {
  Large large = make();
  printf("%d\n", large.self == &large);
}
