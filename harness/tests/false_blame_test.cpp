// No compiler is blamed for what the standard leaves open, or for what another tool does.

#include "harness/tests/checking.h"

namespace unwindle::harness {
namespace {

using records::Result;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Fairness, WhatAnElvisExtendsBlamesNobody) {
  const std::string classes = R"(struct A { A(); ~A(); operator bool() const; };
    struct B { const A& m; operator bool(); };
    const A& other(); void work();)";
  for (auto [written, meant] : std::initializer_list<std::pair<const char*, const char*>>{
           {"B b = B{other()} ?: B{A()};", "B{other()} || (A(), 0);"},
           {"B b = B{A()} ?: B{other()};", "B b{A()}; b || (other(), 0);"},
           {"const A& a = other() ?: (const A&)A();", "other() || (A(), 0);"},
           {"const A& a = (const A&)A() ?: other();", "A a; a || (other(), 0);"}}) {
    std::string text = classes + "void f() { " + written + " work(); }";
    EXPECT_FALSE(checkWith("clang++-22", text).at(0).isFault()) << written;
    FakeCompiler otherReading = rewriting(written, meant);
    Result result = checkWith(otherReading.command(), text).at(0);
    EXPECT_EQ(nameOf(result.verdict), "inconclusive") << written;
    EXPECT_FALSE(result.differences.at(0).settled) << written;
  }
}

TEST(Fairness, WhatAConvertingCastExtendsBlamesNobody) {
  const std::string classes = R"(struct A { A(int); ~A(); }; struct B { operator A(); };
    void work();)";
  for (auto [operand, verdict] :
       {std::pair("1", "inconclusive"), {"B()", "inconclusive"}, {"A(1)", "miscompiled"}}) {
    std::string text =
        classes + "void f() { const A& a = static_cast<const A&>(" + operand + "); work(); }";
    EXPECT_EQ(nameOf(checkWith("clang++-22", text).at(0).verdict), "agrees") << operand;
    FakeCompiler otherReading = rewriting("const A& a =", "(void)");
    EXPECT_EQ(nameOf(checkWith(otherReading.command(), text).at(0).verdict), verdict) << operand;
  }
}

TEST(Fairness, AnOverloadThatADefectReportChangedBlamesNobody) {
  const std::string classes = R"(#include <initializer_list>
    extern "C" int puts(const char*);
    struct A { A() {} A(const A&) { puts("copy"); } A(A&&) { puts("move"); } };
    struct D : A {};
    struct L { L() {} L(const L&) { puts("copy"); } L(std::initializer_list<L>) { puts("list"); } };)";
  for (auto [command, code] : std::initializer_list<std::pair<const char*, const char*>>{
           {"g++-12", "A f(A&& a) { return a; } int main() { f(A()); }"},
           {"g++-12", "A f() { D d; return (d); } int main() { f(); }"},
           {"g++-12", "void f(A a) { throw a; } int main() { try { f(A()); } catch (...) {} }"},
           {"g++-12", "int main() { A a; const A b; A r = puts(\"\") ? static_cast<A&&>(a) : b; }"},
           {"clang++-16", "int main() { L a; L b{a}; }"}}) {
    Result result = checkWith(command, classes + code).at(0);
    EXPECT_EQ(nameOf(result.verdict), "inconclusive") << code;
    EXPECT_EQ(result.differences.at(0).rule, core::Rule::DisputedOverload) << code;
  }
  // The move of a parameter on return was never in dispute.
  FakeCompiler copying = rewriting("return a;", "return A(a);");
  EXPECT_THAT(verdictsOf(checkWith(copying.command(),
                                   classes + "A f(A a) { return a; } int main() { f(A()); }")),
              ElementsAre("miscompiled"));
}

TEST(Fairness, ACleanupWhoseTimeIsOpenMayRunBeforeTheProgramEnds) {
  std::string text = R"(#include <cstdlib>
    struct A { A(int) noexcept; ~A(); };
    struct B { B(const A&) noexcept; };
    struct C { B m = {{0}}; };
    void f() { C{}, std::exit(0); })";
  EXPECT_THAT(verdictsOf(checkWith("g++-12", text)), ElementsAre("agrees"));
  EXPECT_THAT(verdictsOf(checkWith("clang++-22", text)), ElementsAre("inconclusive"));
}

TEST(Fairness, AnExceptionThatTheLibraryLetsOutOfExitBlamesNobody) {
  const std::string leaves = R"(#include <cstdlib>
    struct T { T(); ~T() noexcept(false); };
    [[gnu::noinline]] void leave() { std::exit(3); }
    )";
  expectAgreement(leaves + "void f() { static T kept; leave(); }");
  expectAgreement(leaves + R"(struct U { ~U() noexcept(false) { throw 1; } } global;
    void (*volatile go)() = leave;
    int main() { try { go(); } catch (int) { return 1; } })");
}

TEST(Fairness, AFlagThatBearsOnTheLinkKeepsTheCompilersOwnLinker) {
  for (const char* command : {"clang++-22 -fno-use-init-array", "clang++-22 -mcmodel=large"})
    EXPECT_THAT(verdictsOf(checkWith(command, R"(struct A { A(); ~A(); } global; void work();
                                                 void f() { A a; work(); })")),
                ElementsAre("agrees"))
        << command;
}

TEST(Fairness, AGlobalThatMayStartEarlyBlamesNobody) {
  for (const char* rest :
       {"inline int five() { return 5; } P p = {five(), 0};", "P p = {7, next()};"})
    EXPECT_THAT(verdictsOf(checkWith(rewriting("= p.a", "= 5").command(),
                                     std::string(R"(struct P { int a, b; }; int next();
                  void note(int); extern P p; int early = p.a; void f() { note(early); }
                  )") + rest)),
                ElementsAre("inconclusive"))
        << rest;
}

TEST(Fairness, WhatTheLibraryOrTheAbiLeavesOpenIsUnsupported) {
  for (auto [body, what] : std::initializer_list<std::pair<const char*, const char*>>{
           {"auto lambda = [] {}; std::cout << typeid(lambda).name();", "type's name"},
           {"std::cout << std::hex;", "another type"},
           {"try { throw 1; } catch (int) { std::set_terminate(0); }", "exception is active"},
           {"struct S { ~S() { std::set_terminate(0); } } s; throw 1;", "exception is active"}}) {
    Result result = checkWith("g++-12", std::string("#include <iostream>\n#include <typeinfo>\n"
                                                    "void f() { ") +
                                            body + " }")
                        .at(0);
    EXPECT_EQ(nameOf(result.verdict), "unsupported") << body;
    EXPECT_THAT(result.reason, HasSubstr(what));
  }
  expectAgreement(R"(#include <iostream>
    #include <typeinfo>
    struct A {};
    void f() { auto g = [] {}; std::cout << typeid(A).name() << (typeid(A) == typeid(g)); })");
}

TEST(Fairness, TerminatingAtAThrowIsUnsettledOnlyIfItsHandlerIsNeverReached) {
  FakeCompiler compiler = rewriting("catch (int)", "catch (char)");
  for (auto [ending, verdict] : {std::pair("std::exit(0);", "inconclusive"), {"", "miscompiled"}})
    EXPECT_THAT(
        verdictsOf(checkWith(compiler.command(),
                             std::string("#include <cstdio>\n#include <cstdlib>\n") +
                                 "struct A { ~A() { std::puts(\"gone\"); " + ending +
                                 " } };\nint main() { try { A a; throw 0; } catch (int) {} }")),
        ElementsAre(verdict));
}

TEST(Fairness, WhereClangsCapturesAreNotTheOnlyOnesNobodyIsBlamed) {
  const std::string prefix = "#include <typeinfo>\nstruct T { T(); T(const T&); ~T(); int v; };"
                             "void note(long);";
  for (auto [text, verdict] : std::initializer_list<std::pair<const char*, const char*>>{
           {"void f() { T t; [=] { if constexpr (false) note(t.v); }; }", "unsupported"},
           {"void f() { T t; [=] { (void)typeid(t); }; }", "unsupported"},
           {"template <bool on> void g() { T t; [=] { if constexpr (on) note(t.v); }; }"
            "void f() { g<false>(); }",
            "unsupported"},
           {"void f() { T t; [=] { T own; if constexpr (true) note(t.v + own.v); }(); }", "agrees"},
           {"struct B { int i; char c; }; struct D : B { char d; }; void f() { note(sizeof(D)); }",
            "agrees"}})
    EXPECT_THAT(verdictsOf(checkWith("g++-12", prefix + text)), ElementsAre(verdict)) << text;
}

TEST(Fairness, WhatCompilersMayEvaluateDifferentlyIsNotJudged) {
  const std::string prefix = "#include <cstdio>\n#include <stdexcept>\n#include "
                             "<initializer_list>\nint next(); void note(long);";
  for (const char* text :
       {"void f() { int n = 2; typedef int Row[(next(), n)]; }",
        "struct A {}; struct B { A A; }; void f() {}",
        "struct R { int a[8]; }; static R make(R* q) { R r{}; q->a[1] = 9; note(r.a[1]); return r; "
        "} void f() { R x = make(&x); note(x.a[1]); }",
        "struct S; extern S s; struct S { int v; S(); }; S::S() { v = 1; s.v = 2; note(v); } S s; "
        "int main() {}",
        "void f() { std::runtime_error a(\"x\"); auto b = std::move(a); note(*a.what()); }",
        "void f() { std::initializer_list<int> a{1}, b{1}; note(a.begin() == b.begin()); }",
        "int main() { std::printf(\"%05s\", \"x\"); }",
        "int main() { using I = int; int n = 1; n.~I(); return n; }"})
    EXPECT_THAT(verdictsOf(checkWith("g++-12 -O2", prefix + text)),
                testing::Each(testing::AnyOf("unsupported", "inconclusive")))
        << text;
}

TEST(Fairness, InCTheValueOfAnAssignmentMayBeReadBack) {
  driver::Compiler compiler("gcc-12");
  Source source{"case.c", "int g; int* where(void); void f(void) { *where() = g = 3; }"};
  EXPECT_THAT(verdictsOf(check::check(source, {&compiler, 1})), ElementsAre("inconclusive"));
}

TEST(Fairness, AnExactProductExcusesNothing) {
  const std::string text = "void show(double); void f(int n) { show(n * 0.5 + 1.0); }";
  EXPECT_THAT(verdictsOf(checkWith(rewriting("1.0", "2.0").command(), text)),
              ElementsAre("miscompiled"));
}

TEST(Fairness, WhatOnlySomeReleasesEvaluateOrInstantiateIsNotRejected) {
  for (const char* text :
       {"constexpr int n = __builtin_abs(-1); int f() { return n; }",
        "template <class T> struct A { using type = typename T::absent; }; void g(int); "
        "template <class T, class = typename A<T>::type> void g(T); void f() { g(1); }"})
    EXPECT_THAT(verdictsOf(checkWith("clang++-19", text)), ElementsAre("inconclusive")) << text;
}

TEST(Fairness, AFreestandingMainIsUnsupported) {
  EXPECT_THAT(verdictsOf(checkWith("g++-12 -ffreestanding", "int main() {}")),
              ElementsAre("unsupported"));
}

TEST(Fairness, InCGccsPrettyNameIsThePlainOne) {
  driver::Compiler compiler("gcc-12");
  Source source{"case.c", "void note(long); void f(void) { note(sizeof __PRETTY_FUNCTION__); }"};
  EXPECT_THAT(verdictsOf(check::check(source, {&compiler, 1})), ElementsAre("agrees"));
}

} // namespace
} // namespace unwindle::harness
