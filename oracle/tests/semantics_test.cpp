// Source text beside the trace that the standard demands. The corpus has the larger cases.

#include "oracle/input_error.h"
#include "oracle/tests/loaded.h"

#include <gmock/gmock.h>

namespace unwindle {
namespace {

using machine::Status;
using testing::HasSubstr;

const std::string declarations = R"(
struct A { A(int); A(const A&); ~A(); };
struct B { B(int); ~B(); };
struct X { X(int); ~X() noexcept(false); };
void work(); void note(int) noexcept; bool pick() noexcept; int next();
extern "C" int printf(const char*, ...);
)";

struct Example {
  const char* source;
  const char* path;
  const char* trace;
};

void expectTraces(std::initializer_list<Example> examples) {
  for (const auto& [source, path, trace] : examples)
    EXPECT_EQ(Loaded(declarations + source).trace(path), trace) << source;
}

TEST(Semantics, Jumps) {
  expectTraces({
      {"void f() { A a(1); { B b(2); return; } }", "", "A(1) B(2) ~B() ~A() returns"},
      {"void f() { for (A a(1); ; note(9)) { B b(2); if (pick()) break; continue; } }",
       "pick#1=0,pick#2=1",
       "A(1) B(2) pick()=false ~B() note(9) B(2) pick()=true ~B() ~A() returns"},
      {"void f() { A a(1); again: B b(2); if (pick()) goto again; }", "pick#1=1,pick#2=0",
       "A(1) B(2) pick()=true ~B() B(2) pick()=false ~B() ~A() returns"},
      {"void f() { switch (A a(1); next()) { case 1: { B b(2); } default: note(3); } }", "next#1=1",
       "A(1) next()=1 B(2) ~B() note(3) ~A() returns"},
      {"void f() { X x(1); try { return; } catch (...) { note(2); } }", "~X#1=throw",
       "X(1) ~X() throw escapes"},
  });
}

TEST(Semantics, Temporaries) {
  expectTraces({
      {"void f() { A(1), B(2), note(3); }", "", "A(1) B(2) note(3) ~B() ~A() returns"},
      {"void f() { pick() && (A(1), true), note(2); }", "pick#1=0", "pick()=false note(2) returns"},
      {"void f() { const A& a = (B(1), A(2)); note(3); }", "",
       "B(1) A(2) ~B() note(3) ~A() returns"},
      {"void f() { A a((X(1), 2)); }", "~X#1=throw", "X(1) A(2) ~X() throw ~A() escapes"},
      {"B f() { A a(1); X x(2); return B(3); }", "~X#1=throw",
       "A(1) X(2) B(3) ~X() throw ~B() ~A() escapes"},
  });
}

TEST(Semantics, Subobjects) {
  expectTraces({
      {"struct S : A { B b; S() : A(1), b(2) { work(); } }; void f() { S s; }", "work#1=throw",
       "A(1) B(2) work() throw ~B() ~A() escapes"},
      {"struct S : A { X x; S() : A(1), x(2) {} }; void f() { S s; }", "~X#1=throw",
       "A(1) X(2) ~X() throw ~A() escapes"},
      {"struct S { struct { B b; }; S() : b(1) {} }; void f() { S s; }", "", "B(1) ~B() returns"},
      {"void f() { B row[] = {1, 2, next()}; }", "next#1=throw",
       "B(1) B(2) next() throw ~B() ~B() escapes"},
  });
}

TEST(Semantics, Handlers) {
  expectTraces({
      {"void f() { try { A a(1); work(); } catch (char) { note(2); } catch (int) { note(3); } }",
       "work#1=throw:int", "A(1) work() throw(int) ~A() note(3) returns"},
      {"void f() { try { throw A(1); } catch (A&) { B b(2); } note(3); }", "",
       "A(1) B(2) ~B() ~A() note(3) returns"},
      {"void f() { try { throw B(1); } catch (...) { A a(2); throw; } }", "",
       "B(1) A(2) ~A() escapes(B) ~B()"},
      {"void f() { X x(1); work(); }", "work#1=throw,~X#1=throw",
       "X(1) work() throw ~X() throw terminate"},
      {"void f() { throw; }", "", "terminate"},
  });
}

TEST(Semantics, Statics) {
  expectTraces({
      {"B b(1); void f() { static A a(2); note(3); }", "", "B(1) A(2) note(3) returns ~A() ~B()"},
      {"static int side() { static B b(2); return 0; } struct R { const A& a; int n; };"
       "void f() { static R r{A(1), side()}; }",
       "", "A(1) B(2) returns ~B() ~A()"},
      {"[[clang::no_destroy]] B b(1); void f() {}", "", "B(1) returns"},
  });
}

TEST(Semantics, ValuesAndOutput) {
  expectTraces({
      {"unsigned f() { unsigned n = 1; try { n += next(); n += next(); } catch (...) { n *= 2; } "
       "return n; }",
       "next#1=4,next#2=throw", "next()=4 next() throw returns(10)"},
      {R"(int main() { printf("%03d|%-3s|%.1f|%c", -4, "a", 0.25, 'x'); return 260; })", "",
       "-04|a  |0.2|x exit(4)"},
      {"struct V { virtual ~V() {} }; void f(V* v) { delete v; }", "", "~V() returns"},
      {"int f() { unsigned n = next(); return __builtin_clz(n) * 100 + __builtin_clzl(n); }",
       "next#1=5", "next()=5 returns(2961)"},
  });
}

void expectStopReasons(Status status,
                       std::initializer_list<std::pair<const char*, const char*>> examples) {
  for (const auto& [source, reason] : examples) {
    Loaded loaded(declarations + source, {{"-std=c++23"}});
    paths::Exploration exploration = paths::explore(loaded.code, loaded.entry);
    ASSERT_TRUE(exploration.stopReason) << source;
    EXPECT_EQ(exploration.stopReason->status, status) << source;
    EXPECT_THAT(exploration.stopReason->reason, HasSubstr(reason)) << source;
    EXPECT_EQ(exploration.stopReason->location.line, 7) << source;
  }
}

TEST(Semantics, UndefinedBehaviourIsSeen) {
  expectStopReasons(
      Status::Undefined,
      {
          {"void f() { int n; note(n); }", "indeterminate"},
          {"void f() { int n = 2147483647; note(n + 1); }", "overflow"},
          {"void f() { int n = 0; note(1 / n); }", "division by zero"},
          {"void f() { int n = 32; note(1 << n); }", "shift"},
          {"void f() { int* p; { int n = 1; p = &n; } note(*p); }", "storage has ended"},
          {"void f() { int* p = new int(1); delete p; delete p; }", "storage has ended"},
          {"void f() { delete new int[2]; }", "matching way"},
          {"void f() { A* a = nullptr; A b(*a); }", "null pointer"},
          {"void f() { struct { int a[2], b; } s{}; int n = 2; note(s.a[n]); }",
           "outside its array"},
          {"void f() { int n = 0; note(n++ + n++); }", "unsequenced"},
          {"void f() { struct S { int n; }; int n = 1; const S s{n}; const_cast<S&>(s).n = 2; }",
           "const object"},
          {"int f() { note(1); }", "flowing off"},
          {"void g(int*) __attribute__((nonnull)); void f() { g(nullptr); }", "attribute forbids"},
          {"void f() { int n = 1; [[assume(n > 1)]]; }", "assumption"},
          {"void f() { struct S { int n = 1; ~S() {} } s; s.~S(); note(s.n); }", "indeterminate"},
      });
}

TEST(Semantics, NoDestructorRunsAfterFlowingOffTheEnd) {
  const std::string task = R"(
#include <coroutine>
struct Task { struct promise_type {
  Task get_return_object() { return {}; }
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_value(int) {}
  void unhandled_exception() {}
}; };
)";
  for (const std::string& source : {
           std::string("int f() { X x(1); }"),
           std::string("void f() { []() -> int { X x(1); }(); }"),
           std::string("int f() try { throw 1; } catch (...) { X x(1); }"),
           task + "void f() { []() -> Task { X x(1); if (false) co_return 1; }(); }",
           task + "static Task g() try { throw 1; co_return 1; } catch (...) { X x(1); }\n"
                  "void f() { g(); }",
       }) {
    Loaded loaded(declarations + source, {{"-std=c++20"}});
    paths::Exploration one = paths::follow(loaded.code, loaded.entry, loaded.path("~X#1=throw"));
    ASSERT_TRUE(one.stopReason) << source;
    EXPECT_THAT(one.stopReason->reason, HasSubstr("flowing off")) << source;
  }
  expectTraces({
      {"int f() { { X x(1); } }", "~X#1=throw", "X(1) ~X() throw escapes"},
      {"int f() try { X x(1); } catch (...) { return 2; }", "~X#1=throw",
       "X(1) ~X() throw returns(2)"},
  });
}

TEST(Semantics, WhatIsOutsideTheModelIsNamed) {
  expectStopReasons(
      Status::Unsupported,
      {
          {"void f() { long double x = 1; (void)x; }", "long double"},
          {"void f() { asm(\"ud2\"); }", "assembly"},
          {"void f() { int n; note((long)&n); }", "pointer and an integer"},
          {"void f() { int n = 1; note(*(float*)(void*)&n); }", "another type"},
          {"void f(int* __restrict p) { *p = 1; }", "__restrict"},
          {"int g() __attribute__((pure)); void f() { note(g()); }", "pure"},
          {"extern \"C\" int system(const char*); void f() { system(\"true\"); }", "'system'"},
      });
}

TEST(Semantics, LimitsStopAPath) {
  expectStopReasons(Status::OverLimit, {
                                           {"void f() { for (;;) {} }", "steps"},
                                           {"void f() { f(); }", "nested"},
                                           {"void f() { new char[1 << 30]; }", "16 MiB"},
                                       });
}

TEST(Semantics, InvalidSourceGetsItsFirstError) {
  try {
    Loaded loaded("void f() {\n  missing();\n");
    FAIL() << "it was read";
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "case.cpp:2:3: use of undeclared identifier 'missing'");
  }
}

} // namespace
} // namespace unwindle
