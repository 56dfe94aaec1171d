#include "harness/tests/checking.h"

namespace unwindle::harness {
namespace {

using records::Result;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Check, AnAggregateInParenthesesKeepsItsConversionsInATemplate) {
  std::vector<Result> results = checkWith("g++-12 -std=c++20", R"(
    struct T { T(int); T(const T&); ~T(); };
    struct A { long number; T first; T second; ~A(); };
    template <int> struct C { A m; C() : m(1, 2, 3) {} C(const T& t, short s) : m(s, t, T(4)) {} };
    void converts() { C<0> c; }
    void copies(const T& t) { C<0> c(t, 1); })");
  EXPECT_THAT(verdictsOf(results), ElementsAre("agrees", "agrees"));
}

TEST(Check, SeveralLossesOrMovesAreNamedAsSuch) {
  auto summaryOf = [](const char* command, const std::string& text) {
    return checkWith(command, text).at(0).differences.at(0).symptom;
  };
  EXPECT_EQ(summaryOf("g++-11", R"(struct A { ~A(); }; struct B { B(const A& = A()) noexcept; };
    struct C { B m[2]; B n[2]; }; void f() { C{}; })"),
            "out-of-order");
  driver::Compiler clang("clang++-22");
  Source losses{"case.cpp", R"(struct A { A(int); ~A(); }; struct B : A { B(A); };
    struct C { const A &m, &n, &o; }; void f() { C a[2]{{1, B(0), 0}, {1, 1, 1}}; })"};
  EXPECT_EQ(
      check::check(losses, {&clang, 1}, {.path = "A#4=throw"}).at(0).differences.at(0).symptom,
      "missing");
}

TEST(Check, AStrayDestructorIsNotTakenForThatOfAnEarlierIteration) {
  FakeCompiler compiler = rewriting("(void)kept", "kept->~A()");
  std::vector<Result> results = checkWith(compiler.command(), R"(struct A { A(); ~A(); };
    void f() { for (int i = 0; i < 2; ++i) { A a; } A* kept = new A; (void)kept; }
    static void use() { A a; }
    void g() { use(); use(); A* kept = new A; (void)kept; })");
  for (size_t entry : {0, 1})
    EXPECT_EQ(results.at(entry).differences.at(0).symptom, "extra");
}

TEST(Check, ValuesCrossTheInterfaceInEveryWayThatTheAbiHas) {
  expectAgreement(R"(
    struct Empty {}; struct Mixed { float f; int n; double d; }; struct Floats { float a, b, c; };
    struct Big { long n[5]; }; struct __attribute__((packed)) Packed { char c; long n; };
    struct Owner { Owner(const Owner&); ~Owner(); short n; };
    enum Colour { red, green };
    template <class T> T relay(T, Empty, int, T, T, T, T, double, T, char);
    #define ENTRY(T) T pass##T(int n, T a, T b, T c, T d, T e, T f) { return relay(f, {}, n, e, d, c, b, 1.5, a, -3); }
    ENTRY(Empty) ENTRY(Mixed) ENTRY(Floats) ENTRY(Big) ENTRY(Packed) ENTRY(Owner) ENTRY(Colour) ENTRY(float) ENTRY(bool)
    void fill(int&, double*, Big&); void text(const char*);
    long outParameters() { int n; double d; Big b; fill(n, &d, b); text("x"); return n + long(d) + b.n[3]; }
    int callBack(int (*f)(int)) { return f ? f(2) : 0; }
  )");
}

TEST(Check, TheEnvironmentMakesWhatTheCaseLacks) {
  expectAgreement(R"(
    #include <stdexcept>
    struct Left { virtual void left(); int l; }; struct Right { virtual int right(); virtual ~Right(); };
    struct Both : Left, virtual Right { Both() {} int right() override; ~Both(); };
    struct Inline { virtual ~Inline() {} virtual int size() = 0; };
    struct Limits { static const int most = 3; };
    extern int counter; extern Right* current; int write, signal;
    void work(); void log(const char*); void refer(const int&);
    int thunks() { Both both; Right& right = both; return right.right(); }
    int supplied(Inline* object) { int size = object ? object->size() : 0; delete object; return size; }
    void variables() { write = counter++; refer(Limits::most); delete current; }
    void library() { try { work(); } catch (std::runtime_error e) { log(e.what()); } catch (std::exception& e) { log(e.what()); } }
    void pointers() { try { work(); } catch (Right* right) { right->right(); } catch (const char* text) { log(text); } }
    void statics() { static Both both; thread_local Both own; work(); }
  )");
}

TEST(Check, EachPathStartsFromTheCasesOwnData) {
  expectAgreement("void note(int); int next(); int f() { static int calls = next(); static int n; "
                  "note(++n); return calls; }");
}

TEST(Check, EachPathStartsAndEndsTheProgramAnew) {
  for (const char* more : {"", "#include <iostream>\n"})
    expectAgreement(std::string(more) + R"(#include <cstdlib>
      struct T { T(int); ~T() noexcept(false); }; bool ask(); int next();
      T global(next());
      thread_local int count = 5;
      void f() { thread_local T own(++count); static T shared(++count); if (ask()) std::exit(3); }
      void g() { if (ask()) { static T late(count++); } })");
}

TEST(Check, EachPathFindsTheStreamsBuilt) {
  expectAgreement("#include <iostream>\nvoid work(); void f() { std::cout << \"a\"; work(); }");
}

TEST(Check, EachCompilerSeesItsOwnSideOfACondition) {
  expectAgreement(
      "void note(int);\nvoid f() {\n#if defined __clang__\n note(1);\n#else\n note(2);\n#endif\n}");
  expectAgreement("void note(int); void f() { note(__GNUC__); }");
}

TEST(Check, FunctionNamesAreSpelledAsEachCompilerDoes) {
  expectAgreement(R"(
    extern "C" int puts(const char*);
    struct A { A& operator=(const A&) { puts(__PRETTY_FUNCTION__); return *this; } ~A() { puts(__func__); } };
    int main() { A a; a = a; })");
}

TEST(Check, AnUnsupportedEntryLeavesTheOthersChecked) {
  std::vector<Result> results = checkWith(
      "g++-12", "void work(); long double odd();\nvoid f() { odd(); }\nvoid g() { work(); }");
  EXPECT_THAT(verdictsOf(results), ElementsAre("unsupported", "agrees"));
  EXPECT_THAT(results[0].reason, HasSubstr("long double"));
  EXPECT_EQ(results[0].location.line, 2);
}

const std::string threeEntries = "void work();\nvoid f() { work(); }\nvoid g() { work(); /*bad*/ "
                                 "}\nvoid h() { g(); }\nvoid i() { work(); }";

TEST(Check, FindsTheEntriesThatCrashACompiler) {
  FakeCompiler compiler("grep -q bad \"$source\" && kill -SEGV $$");
  EXPECT_THAT(verdictsOf(checkWith(compiler.command(), threeEntries)),
              ElementsAre("agrees", "compiler-crash", "compiler-crash", "agrees"));
}

TEST(Check, TheLineOfACrashSavesCompilesButIsNotBelieved) {
  std::string text = "void work();\n";
  std::vector<std::string> verdicts;
  for (int line = 2; line <= 33; ++line) {
    text += "void f" + std::to_string(line) + "() { work(); " + (line == 20 ? "/*bad*/}\n" : "}\n");
    verdicts.emplace_back(line == 20 ? "compiler-crash" : "agrees");
  }
  auto compilesIfItNames = [&](const std::string& line) {
    FakeCompiler compiler(R"(echo >>"$here/compiles"; grep -q bad "$source" &&
      echo case.cpp:)" + line +
                          ":1: internal compiler error: boom >&2 && exit 4");
    EXPECT_EQ(verdictsOf(checkWith(compiler.command(), text)), verdicts) << line;
    return system::readSource(compiler.folder / "compiles").text.size();
  };
  EXPECT_LT(2 * compilesIfItNames("20"), compilesIfItNames("7"));
}

TEST(Check, FindsTheEntriesThatACompilerRejects) {
  FakeCompiler compiler("grep -q bad \"$source\" && echo 'case.cpp:3:1: error: no' >&2 && exit 1");
  EXPECT_THAT(verdictsOf(checkWith(compiler.command(), threeEntries)),
              ElementsAre("agrees", "rejected", "rejected", "agrees"));
  EXPECT_THAT(verdictsOf(checkWith(compiler.command(), "void f() { ({ /*bad*/ }); }")),
              ElementsAre("inconclusive"));
}

TEST(Check, ACompilerThatGivesNoAnswerIsNotBlamed) {
  for (const char* script : {"exit 0", "exit 1", "echo junk > \"$object\"; exit 0", "yes >&2"})
    EXPECT_THAT(verdictsOf(checkWith(FakeCompiler(script).command(), threeEntries)),
                Each("inconclusive"))
        << script;
}

TEST(Check, ALinkThatFailsNamesItsCause) {
  EXPECT_THAT(checkWith("clang++-22 --ld-path=/bin/ls", threeEntries).at(0).reason,
              HasSubstr("the link failed: /bin/ls: "));
}

const std::string onePathMarked = "bool pick() noexcept; void work();\nvoid f() { if (pick()) { "
                                  "MARK; } work(); }\nvoid g() { work(); }";

std::vector<Result> checkMarked(const std::string& replacement) {
  return checkWith(rewriting("MARK;", replacement).command(), "enum { MARK };\n" + onePathMarked);
}

TEST(Check, APathThatCrashesCostsOnlyItself) {
  std::vector<Result> results = checkMarked("*(volatile int*)8 = 0;");
  EXPECT_THAT(verdictsOf(results), ElementsAre("miscompiled", "agrees"));
  EXPECT_EQ(std::pair(results[0].paths, results[0].wrongPaths), std::pair(4U, 2U));
  EXPECT_EQ(results[0].differences[0].summary, "the program crashes with SIGSEGV");
}

TEST(Check, APathThatHangsIsNeverAPass) {
  std::vector<Result> results = checkMarked("for (volatile int n;;) n = 0;");
  EXPECT_THAT(verdictsOf(results), ElementsAre("inconclusive", "agrees"));
  EXPECT_EQ(results[0].paths, 2);
}

TEST(Check, SeesCleanupsThatMakeNoEvent) {
  std::vector<Result> leak = checkMarked("new int;");
  ASSERT_THAT(verdictsOf(leak), ElementsAre("miscompiled", "agrees"));
  EXPECT_EQ(leak[0].differences[0].summary, "storage from the heap is never freed");
  EXPECT_EQ(checkMarked("int* p = new int; delete p; delete p;")[0].differences.at(0).summary,
            "storage is freed twice");
  EXPECT_THAT(checkMarked("asm volatile(\"incq %rbx\");")[0].differences.at(0).summary,
              HasSubstr("callee-saved"));
}

TEST(Check, AWrongValueIsShown) {
  std::vector<Result> results =
      checkWith(rewriting("n + 1", "n + 2").command(),
                "struct S { int n; ~S(); }; void f(int n) { S s{n + 1}; }");
  ASSERT_THAT(verdictsOf(results), ElementsAre("miscompiled"));
  EXPECT_EQ(results[0].differences[0].symptom, "wrong-value");
  EXPECT_NE(results[0].differences[0].expected[0], results[0].differences[0].observed[0]);
}

} // namespace
} // namespace unwindle::harness
