// What the oracle takes from Clang, or leaves unspecified, blames no compiler that has it
// otherwise.

#include "harness/tests/checking.h"
#include "harness/tests/shell.h"

#include <fmt/format.h>

#include <random>

namespace unwindle::harness {
namespace {

using records::Result;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Headers = Shell;

Result checkFile(const std::string& command, const std::string& path, const std::string& text) {
  driver::Compiler compiler(command);
  return check::check({path, text}, {&compiler, 1}).at(0);
}

TEST(Facts, OneThatTheCompilerDeniesIsNamed) {
  const std::string closure =
      "int total; inline auto make() { int& r = total; return [&] { return ++r; }; }\n";
  const std::string padded =
      "struct B { B() = default; int i; char c; }; struct D : B { char d; };\n";
  for (const auto& [text, fact] : std::initializer_list<std::pair<std::string, const char*>>{
           {closure + "int f() { auto add = make(); return sizeof add; }", "sizeof add"},
           {closure + "#define BITS(x) (8 * sizeof(x))\nint f() { return BITS(make()); }",
            "sizeof(x)"},
           {closure + "template <class T> int of() { return sizeof(T); } int f() { return "
                      "of<decltype(make())>(); }",
            "sizeof(T)"},
           {closure + "enum { size = sizeof(make()) }; int f() { return size; }", "sizeof(make())"},
           {closure + "struct R { char bytes[sizeof(make())]; }; int f() { return sizeof(R); }",
            "sizeof(make())"},
           {"// flags: -std=c++20\n" + padded +
                "void see(char*); void f(D& d) { see(&d.c); see(&d.d); }",
            "the layout of 'D'"},
           {"// flags: -std=c++20\nstruct B { B() = default; int i; char c; }; template <class T> "
            "struct D : T { char d; };"
            "long f(D<B>& d) { return &d.d - (char*)&d; }",
            "the layout of 'D<B>'"},
           {"struct P { float a; int : 32; }; void send(P, int); void f() { send({1}, 2); }",
            "how 'P' is passed"},
           {"template <class T> int of() { return sizeof __PRETTY_FUNCTION__; } int f() { return "
            "of<int>(); }",
            "__PRETTY_FUNCTION__"}}) {
    Result result = checkWith("g++-12 -O2", text).at(0);
    EXPECT_EQ(nameOf(result.verdict), "inconclusive") << text;
    EXPECT_THAT(result.reason, HasSubstr(fact)) << text;
    EXPECT_EQ(nameOf(checkWith("clang++-22", text).at(0).verdict), "agrees") << text;
  }
  EXPECT_THAT(
      checkFile("g++-12", "case.c",
                "struct rgb { char c[3]; }; int f(void) { return sizeof(_Atomic struct rgb); }")
          .reason,
      HasSubstr("sizeof(_Atomic(struct rgb))"));
}

TEST(Facts, ThoseThatTheCompilerConfirmsExcuseNothing) {
  const std::string text = R"(#include <type_traits>
    #include <cstddef>
    #define COUNT(a) (sizeof(a) / sizeof((a)[0]))
    struct B { int i; char c; }; class D : public B { [[no_unique_address]] char d; };
    struct P { int a : 3; int : 0; char b; };
    void work(long); void send(P); void last();
    constexpr int twice(int n) { return 2 * n; }
    template <class T> static void each() { work(std::is_empty_v<T> + noexcept(T()) + sizeof(T)); }
    void f(P p) {
      const int local = twice(2); D all[2]; auto add = [=](auto n) { return n + local; };
      each<D>(); each<int>(); send(p); work(COUNT(all) + offsetof(B, c) + add(1));
      switch (p.b) { case twice(1): work(local); }
      last();
    })";
  for (const char* compiler : {"g++-12", "clang++-19"}) {
    FakeCompiler losing("sed -i 's/  last();/ /' \"$source\"", compiler);
    Result result = checkWith(losing.command(), text).at(0);
    EXPECT_EQ(nameOf(result.verdict), "miscompiled") << compiler << ": " << result.reason;
  }
}

TEST(Facts, OneThatIsDeniedExcusesOnlyTheEntriesThatUseIt) {
  FakeCompiler losing("sed -i 's/ last(1);/ /' \"$source\"", "g++-12");
  EXPECT_THAT(verdictsOf(checkWith(losing.command(), R"(int total; void last(int);
    int f() { int& r = total; auto add = [&] { return ++r; }; return sizeof add; }
    int g() { last(1); return noexcept(f()); })")),
              ElementsAre("inconclusive", "miscompiled"));
}

TEST(Facts, ACallocThatOverflowsFails) {
  const std::string text =
      "void keep(void*); bool f() { void* p = __builtin_calloc(-1, 4); keep(p); return p; }";
  EXPECT_THAT(verdictsOf(checkWith("g++-12", text)), ElementsAre("agrees"));
}

TEST(Facts, ALimitAFailedAssertionOrAQuestionForClangIsNoRejection) {
  for (const char* text :
       {"template <int N> struct D { static const int v = D<N - 1>::v + 1; };"
        "template <> struct D<0> { static const int v = 0; }; int f() { return D<1000>::v; }",
        "int n; void f() { int& r = n; auto g = [&] { return r; }; static_assert(sizeof g == 1); "
        "}",
        "#if __has_feature(cxx_rtti)\nvoid f() {}\n#endif"})
    EXPECT_EQ(nameOf(checkWith("g++-12", text).at(0).verdict), "inconclusive") << text;
}

TEST_F(Headers, TheCasesOwnFilesHaveTheMacrosOfTheCompiler) {
  write("which.h", R"(void gcc(int); void clang(int); void fast();
    inline void which() {
    #ifdef __clang__
      clang(__clang_major__);
    #elif __GNUC__ > 10
      gcc(__GNUC__);
    #endif
    #if __OPTIMIZE__
      fast();
    #endif
    })");
  write("case.cpp", R"(// flags: -std=c++2b
    #include <cstdio>
    #include "which.h"
    #include <vector>
    void f() { which(); std::printf("%ld %s %d", __cplusplus, __VERSION__, __GNUC_PREREQ(10, 0)); })");
  system::Outcome outcome =
      shell("unwindle check case.cpp -c g++-11 -c 'g++-12 -O2' -c 'clang++-19 -O1' -c clang++-22");
  EXPECT_EQ(outcome.code, 0) << outcome.output;
  write("only.cpp", "int f() { return __clang_major__; }");
  outcome = shell("unwindle check only.cpp -c g++-12 -c clang++-19");
  EXPECT_THAT(outcome.output, HasSubstr("f agrees on clang++-19"));
  EXPECT_EQ(outcome.code, 3);
}

TEST(Unspecified, AValueThatDiffersBlamesNobody) {
  const std::string head =
      "#include <cstring>\n#include <typeinfo>\nvoid see(long);\n"
      "struct Key { char kind; long id; }; struct A { virtual void run() {} };\n";
  for (auto [body, from, to] : std::initializer_list<std::array<const char*, 3>>{
           {"Key a; std::memset(&a, 85, sizeof a); Key b = a; see(((char*)&b)[1]);", "85", "86"},
           {"Key a; std::memset(&a, 85, sizeof a); a.kind = 1; see(((char*)&a)[1]);", "85", "86"},
           {"volatile double z = __builtin_inf(); double n = z - z; long b; std::memcpy(&b, &n, "
            "8); see(b);",
            "z - z", "-(z - z)"},
           {"see(typeid(A).before(typeid(Key)));", "see(typeid", "see(!typeid"},
           {"auto p = &A::run; see(p == &A::run);", "p ==", "p !="},
           {"see(2 * std::strcmp(\"a\", \"z\"));", "2 \\*", "6 *"}}) {
    std::string text = head + "void f() { " + body + " }";
    Result result = checkWith(rewriting(from, to).command(), text).at(0);
    EXPECT_EQ(nameOf(result.verdict), "inconclusive") << body;
    EXPECT_THAT(result.reason, HasSubstr("unspecified value")) << body;
  }
}

TEST(Unspecified, AWriteToAGlobalBeforeItsTurnBlamesNobody) {
  EXPECT_FALSE(checkWith("clang++-22", R"(struct A { A() {} char c; }; extern A a;
    int early = (a.c = 42); A a; int main() { return a.c; })")
                   .at(0)
                   .isFault());
}

TEST(Unspecified, WhatDoesNotDependOnOneIsFirm) {
  const std::string text = R"(#include <cstring>
    struct Key { char kind; long id; }; void see(long); void sign(int);
    void copies() { Key a; std::memset(&a, 0, sizeof a); Key b = a; std::memcpy(&a, &b, sizeof a); see(a.id + 5); }
    void compares() { see((std::strcmp("a", "z") < 0) + 5); }
    void shows() { sign(+std::strcmp("a", "z")); })";
  EXPECT_THAT(verdictsOf(checkWith(rewriting("+ 5", "+ 6").command(), text)),
              ElementsAre("miscompiled", "miscompiled", "agrees"));
  EXPECT_EQ(nameOf(checkWith(rewriting("(+", "(77 * ").command(), text).at(2).verdict), "agrees");
  EXPECT_EQ(nameOf(checkWith(rewriting("(+", "(-").command(), text).at(2).verdict), "miscompiled");
}

TEST(Facts, TheEnvironmentKeepsThePromiseOfAStaticArray) {
  Result result =
      checkFile("clang++-22 -O2", "case.c", "int f(int a[static 3]) { return (a != 0) + a[2]; }");
  EXPECT_EQ(nameOf(result.verdict), "agrees") << result.reason;
  EXPECT_EQ(result.undefinedPaths, 0);
}

TEST(Facts, NoNameOfOursIsTheCases) {
  expectAgreement(
      R"(extern "C" { void name(const char*); void start(); extern int string, guard, constant; }
    int next(); int early = next();
    int f() { static int once = next(); name(__func__); name("x"); start(); return once + string + guard + constant; })");
  expectAgreement(R"(#include <typeinfo>
    struct Zone {}; struct Ultra {}; void see(char);
    void f() { see(typeid(Zone).name()[1]); see(typeid(Ultra*).name()[2]); })");
}

TEST(Facts, ABasesInitialiserMayConvertThisToAVirtualBase) {
  EXPECT_EQ(nameOf(checkWith("g++-12", R"(void see(int);
    struct Root { int id = 5; }; struct User { User(Root* r) { see(r->id); } };
    struct Mid : virtual Root, User { Mid() : User(this) {} }; struct Leaf : virtual Mid {};
    void f() { Leaf leaf; Mid mid; })")
                       .at(0)
                       .verdict),
            "agrees");
}

// With no builtins, each call in the native run goes to the real library.
TEST(Models, EachAgreesWithTheRealFunctionOnSeededInputs) {
  std::mt19937 random(20); // NOLINT(*-random-generator-seed)
  auto among = [&](std::initializer_list<const char*> all) {
    return all.begin()[random() % all.size()];
  };
  auto text = [&] {
    std::string letters;
    for (size_t length = random() % 5; length != 0; --length)
      letters += among({"a", "a", "z", "\\377", "\\200", "\\001", "\\000"});
    return fmt::format("\"{}\\000\\000\\000\\000\"", letters);
  };
  std::string body;
  for (int round = 0; round < 150; ++round)
    body += fmt::format(R"(strings({}, {}, {}, {}); numbers({}, {}, {});
)",
                        text(), text(), among({"0", "'a'", "-1", "255", "256 + 'a'", "128"}),
                        random() % 5, among({"0", "-1", "2147483647", "-2147483647", "255"}),
                        among({"0", "1", "3"}), among({"0", "2", "4"}));
  Result result = checkFile("g++-12 -fno-builtin", "case.c", R"(#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    static char to[32];
    static void show(const void* result) {
      printf("%d:", result ? (int)((const char*)result - to) : -1);
      fwrite(to, 1, 16, stdout);
    }
    static void sign(int order) { putchar(order < 0 ? '<' : order > 0 ? '>' : '='); }
    static void strings(const char* a, const char* b, int byte, size_t size) {
      show(memset(to, byte, sizeof to)); show(memcpy(to, a, size)); show(memmove(to + 1, to, size));
      show(strcpy(to, a)); show(strcat(to, b)); show(strncat(to, b, size));
      show(strchr(to, byte)); show(strrchr(to, byte)); show(strstr(to, b)); show(memchr(to, byte, size));
      show(strncpy(to, b, size));
      sign(strcmp(a, b)); sign(strncmp(a, b, size)); sign(memcmp(a, b, size));
      char* copy = strdup(a);
      printf("%zu %zu %d", strlen(copy), strnlen(a, size), fputc(byte, stdout));
      sign(puts(b) >= 0); sign(fputs(a, stdout) >= 0);
      printf("%d %zu", snprintf(to, size, "%s|%3c", a, byte), fwrite(a, size % 2, size, stdout));
      show(to); free(copy);
    }
    static void numbers(int number, size_t count, size_t size) {
      printf("%d %ld %+05d %#x %-4hhd|%.3o %g\n", abs(number), labs(number), number, number, number, number, number / 7.0);
      char* block = calloc(count, size);
      if (count != 0 && size != 0) printf("%d", block ? block[count * size - 1] : -1);
      free(block);
    }
    int main(void) {
    )" + body + "}");
  EXPECT_EQ(nameOf(result.verdict), "agrees")
      << result.reason << (result.differences.empty() ? "" : result.differences[0].summary);
}

TEST(Facts, WhatCompilersRightlyDoOtherwiseBlamesNobody) {
  for (const char* text :
       {"long f() { double a = 0.1, b = 10, c = -1; return (a * b + c) * 1e18; }",
        "template <class T> int of() { return __builtin_strlen(__PRETTY_FUNCTION__); }"
        "int f() { return of<int>(); }",
        "extern \"C\" int printf(const char*, ...); extern int s[2];"
        "int g() { return printf(\"%d\", s[1]); } int s[2] = {g(), 5}; int main() {}",
        "enum E { a = 0x7fffffff, b, c = sizeof(b) }; int f() { return c; }",
        "struct [[gnu::packed]] P { char c; int i; };"
        "int f() { P p{1, 2}; const int& r = p.i; p.i = 3; return r; }",
        "int f() { return __is_signed(int); }",
        "int f() { return __builtin_isinf(-__builtin_inf()); }",
        "extern \"C\" void* calloc(unsigned long, unsigned long); bool f() { return calloc(-1, 4); "
        "}",
        "struct Z { int a[0]; }; void f() { Z z[2]; delete[] new Z[2][2]; }"})
    for (const char* command : {"g++-12 -O2", "clang++-19 -O2"})
      for (const Result& result : checkWith(command, text))
        EXPECT_FALSE(result.isFault()) << command << ": " << text;
  for (const char* text :
       {"enum L { big = 0x100000000, small = 1 }; int f(void) { return sizeof(small); }",
        "struct B { int b : 3; }; int f(void) { struct B s = {1}; return _Generic(s.b, int: 1, "
        "default: 2); }"})
    EXPECT_FALSE(checkFile("g++-12", "case.c", text).isFault()) << text;
}

TEST(Facts, WhatAnEntryDoesNotUseExcusesNothing) {
  for (std::string unused : {"typedef int tiny __attribute__((mode(QI)));",
                             "[[gnu::optimize(\"fast-math\")]] inline void other() {}"})
    EXPECT_THAT(verdictsOf(checkWith(rewriting("a(1)", "a(2)").command(),
                                     unused + "\nvoid a(int); void f() { a(1); }")),
                ElementsAre("miscompiled"))
        << unused;
}

using Sentences = Shell;

TEST_F(Sentences, ASilentOwnerThatIsLostIsNamedBeforeTheLastOne) {
  write("case.cpp", R"(void gone() noexcept;
    struct Ref { int* count; Ref(int* c) : count(c) {} Ref(const Ref& o) : count(o.count) { ++*count; } ~Ref() { if (--*count == 0) gone(); } };
    struct Txn { ~Txn() noexcept(false) { throw 1; } };
    static Ref query(Ref& c) { Txn t; return c; }
    void f() { int count = 1; Ref c(&count); try { query(c); } catch (int) {} })");
  EXPECT_THAT(shell("unwindle check case.cpp -c clang++-22").output,
              HasSubstr("the returned object is never destroyed, or else 'c'"));
}

TEST_F(Sentences, WithNoRepairOnlyThePartingIsTold) {
  const std::string text =
      "struct E { int w; ~E(); }; void a(int); void f() { E e{1}; a(2); a(3); }";
  Result result =
      checkWith(rewriting("e{1}; a(2); a(3);", "e{4}; a(5); a(6);").command(), text).at(0);
  EXPECT_EQ(result.differences.at(0).summary, "the traces part where a(2) is due and a(5) is seen");
  EXPECT_FALSE(result.differences[0].isRuleKnown);
}

TEST_F(Sentences, RunShowsTheElisionThatCompilersMake) {
  write("case.cpp", R"(extern "C" int puts(const char*);
    struct A { A() { puts("made"); } A(const A&) { puts("copied"); } ~A() {} };
    A named() { A a; return a; }
    A either(bool b) { A x, y; if (b) return x; return y; }
    int main() { named(); puts("then"); either(true); })");
  EXPECT_EQ(shell("unwindle run case.cpp").output, "made\nthen\nmade\nmade\ncopied\n");
}

TEST_F(Sentences, AnEntryThatCannotBeTranslatedSparesTheOthers) {
  write(
      "case.cpp",
      "void see(void*); void big() { alignas(1 << 25) char c; see(&c); } void small() { see(0); }");
  system::Outcome outcome = shell("unwindle check case.cpp -c g++-12");
  EXPECT_THAT(outcome.output, HasSubstr("small agrees"));
  EXPECT_THAT(outcome.output + outcome.errors, Not(HasSubstr("core")));
}

TEST(Clashes, ANameThatTheRuntimeOrTheLinkerHasBlamesNobody) {
  for (const char* text :
       {"extern \"C\" void __cxa_end_catch() {} void work(); void f() { try { work(); } catch "
        "(...) {} }",
        "extern int _end; int _edata = 5; int f() { return _end + _edata; }",
        "extern \"C\" void _Z4worki(int); void work(int); void f() { work(1); _Z4worki(2); }"})
    for (const Result& result : checkWith("g++-12", text))
      EXPECT_FALSE(result.isFault()) << text;
}

} // namespace
} // namespace unwindle::harness
