// source: none
// flags: -std=c++17
// basis: latitude
// rule: conversion-elision: [dcl.init.general] asks for a copy from the result of the conversion function, which compilers elide (CWG2327).
// expect: +1 m1 -1
// expect: +1 +101 -1 m1 -101
// shows-on: none
// right-on: g++-12 -O0/-O2, g++-16 -O0/-O2, clang++-22 -O0/-O2
extern "C" int printf(const char*, ...);
struct T {  // traced object; a copy gets id + 100
  int id;
  T(int i) : id(i) { printf("+%d ", id); }
  T(const T& o) : id(o.id + 100) { printf("+%d ", id); }
  ~T() { printf("-%d ", id); }
};
int mark(int k) { printf("m%d ", k); return k; }

struct Src { operator T() { return T(1); } };
void run() { T t{Src{}}; mark(1); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
