// source: none
// flags: -std=c++17
// basis: latitude
// rule: comparison-result: [cstring.syn] only the sign of the result of strcmp is fixed, so compilers that fold the call may give another value than the library.
// expect: negative, -1
// expect: negative, less than -1
// shows-on: none
#include <cstring>
extern "C" int printf(const char*, ...);

void run() {
  char low[] = "a", high[] = "z";
  int order = std::strcmp(low, high);
  printf(order < 0 ? "negative, " : "not negative, ");
  printf(order == -1 ? "-1" : "less than -1");
}

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
