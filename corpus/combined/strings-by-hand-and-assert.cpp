// source: none
// flags: -std=c++17
// basis: firm
// rule: temporary, parameter, constructed-subobject: [except.ctor] a defaulted copy constructor that throws destroys the members copied so far, and an assertion's temporaries die with it.
// expect: +ab +long +ab -ab c4 +ab -ab aab- -long -ab
// shows-on: none
#include <cassert>
#include <cstdio>
#include <cstring>
template <class Body> void attempt(Body body) {
  try { body(); } catch (int k) { printf("c%d ", k); }
}

struct Text {
  char* bytes;
  Text(const char* s) : bytes(std::strcpy(new char[std::strlen(s) + 1], s)) { printf("+%s ", bytes); }
  Text(const Text& o) : Text(brief(o.bytes)) {}
  ~Text() { printf("-%s ", bytes); delete[] bytes; }
  static const char* brief(const char* s) { return std::strlen(s) < 3 ? s : throw int(std::strlen(s)); }
};
struct Entry { Text key, value; };
void store(Entry) { std::puts("stored"); }
void run() {
  Entry entry{"ab", "long"};
  attempt([&] { store(entry); });
  assert(std::strcmp(Text("ab").bytes, entry.key.bytes) == 0);
  char line[5] = {};
  std::memset(line, '-', 4);
  std::memcpy(line, entry.key.bytes, 2);
  std::memmove(line + 1, line, 2);
  assert(std::memcmp(line, "aab-", 5) == 0 && std::strchr(line, 'b') == line + 2);
  printf("%s ", line);
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
