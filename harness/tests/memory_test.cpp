// Cleanups that act on memory: wrong ones are blamed and refuted, and legal optimisations are not.

#include "harness/check/modes/prove.h"
#include "harness/tests/checking.h"
#include "oracle/input_error.h"
#include "reports/render/proof.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A wrong compiler builds the text with `from` replaced by `to`.
struct Fault {
  std::string name;
  std::string text;
  std::string from;
  std::string to;
  std::string report;
};

const std::string prelude = R"(
  void work(); void tick() noexcept; void note(long) noexcept; void keep(void*) noexcept;
  extern "C" { void* malloc(decltype(sizeof 0)) noexcept; void free(void*) noexcept; }
  extern int level;
  struct Undo { int& place; int old; ~Undo() { place = old; } };
  struct Tick { ~Tick() { tick(); } };
)";

const Fault faults[] = {
    {"argument", "void f(int& n) { Undo u{n, n}; n = 70; work(); }", "Undo u{n, n};", "",
     "*arg.n holds 70"},
    {"global", "void f() { level = 70; work(); level = 1; }", "level = 70;", "",
     "when work is called"},
    {"escaped", "void g(int*) noexcept; void f() { int n = 1; g(&n); n = 2; tick(); }", "n = 2;",
     "", "and not 2, when tick is called"},
    {"identity", "struct M; void open(M*); void f(M& a, M& b) { open(&a); }", "open(&a)",
     "open(&b)", ""},
    {"member", "struct S { int* p; ~S(); }; void f(int& a, int& b) { S s{&a}; }", "{&a}", "{&b}",
     ""},
    {"leak", "void f(int* p) { tick(); delete p; }", "delete p;", "", "*arg.p is never freed"},
    {"form", "void f() { int* p = new int[2]; keep(p); delete[] p; }", "delete[] p", "delete p",
     "another form"},
    {"malloc", "void f() { void* p = malloc(4); keep(p); free(p); }", "free(p);", "",
     "never freed"},
    {"calloc", "void f() { int* p = (int*)__builtin_calloc(2, 4); if (p) note(p[1]); free(p); }",
     "note(p[1])", "note(1)", ""},
    {"freed", "void f() { int* p = new int(3); keep(p); note(*p); delete p; }",
     "note(*p); delete p;", "delete p; note(*p);", ""},
    {"write", "void g(int*) noexcept; void f() { int n = 1; g(&n); int m = n; tick(); note(n); }",
     "note(n)", "note(m)", "writes to memory"},
    {"alias", "int f(int& a, int& b) { a = 1; b = 2; return a; }", "return a", "return 1",
     "arg.b is arg.a"},
    {"element", "void f(int* p) { if (p) p[2] = 70; }", "p[2]", "p[1]", ""},
    {"allocation", "int* f() { Tick t; return new int; }", "Tick t; return new int;",
     "int* p = new int; tick(); return p;", "an allocation fails"},
    {"repetition", "static int calls; void f() { note(calls); calls = 1; }", "calls = 1;", "",
     "is called again"},
};

Source wrongSource(const Fault& fault) {
  std::string text = fault.text;
  return {"wrong.cpp", prelude + text.replace(text.find(fault.from), fault.from.size(), fault.to)};
}

class MemoryOnEachTarget : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Clang, MemoryOnEachTarget,
                         testing::Values("", " --target=x86_64-pc-windows-msvc",
                                         " --target=x86_64-w64-windows-gnu", " --target=wasm32"));

TEST_P(MemoryOnEachTarget, AWrongCompilerIsBlamed) {
  // One file, since a Windows build costs more than its paths.
  std::string right = prelude;
  std::string wrong = prelude;
  for (const Fault& fault : faults) {
    right += fmt::format("namespace {}_ {{ {} }}\n", fault.name, fault.text);
    wrong += fmt::format("namespace {}_ {{ {} }}\n", fault.name,
                         wrongSource(fault).text.substr(prelude.size()));
  }
  FakeCompiler compiler(R"(if grep -q Undo "$source"; then cp "$here/wrong" "$source"; fi)");
  system::writeFile(compiler.folder / "wrong", wrong);
  std::vector<records::Result> results = checkWith(compiler.command() + GetParam(), right);
  ASSERT_EQ(results.size(), std::size(faults));
  for (auto [fault, result] : llvm::zip(faults, results)) {
    EXPECT_EQ(nameOf(result.verdict), "miscompiled") << fault.name << result.reason;
    EXPECT_THAT(render::describe({&result, 1}), HasSubstr(fault.report));
  }
  EXPECT_THAT(verdictsOf(checkWith("clang++-22 -O2" + GetParam(), right)), testing::Each("agrees"));
}

TEST(Memory, AWrongProgramIsRefuted) {
  for (const Fault& fault : faults) {
    Source right{"right.cpp", prelude + fault.text};
    std::vector<records::Proof> proofs = check::proveRefinement(right, wrongSource(fault));
    EXPECT_EQ(nameOf(proofs.at(0).verdict), "refuted") << fault.name << render::describe(proofs);
    driver::Compiler compiler("clang++-22 -O2");
    proofs = check::prove(right, {&compiler, 1}, {.runsNatively = false});
    EXPECT_EQ(nameOf(proofs.at(0).verdict), "proved") << fault.name << render::describe(proofs);
  }
}

TEST(Memory, TheVariantOfADestructorAndTheSizeOfADeallocationShow) {
  for (auto [text, edit, report] : std::initializer_list<std::array<const char*, 3>>{
           {"struct A { ~A(); }; struct B : virtual A { B(); ~B(); }; void f() { B b; }",
            "s/1BD1Ev/1BD2Ev/", "variant for a base object"},
           {"struct A { A(); long a[5]; }; void f() { delete new A; }", "/call.*_ZdlPvm/s/40/8/",
            "another form, size or alignment"}})
    EXPECT_THAT(render::describe(checkWith(FakeCompiler(editingIr(edit)).command(), text)),
                HasSubstr(report));
}

TEST(Memory, AWrongValueInAParameterThatEndsOnTimeIsFirm) {
  const std::string text = R"(extern "C" int printf(const char*, ...);
    struct [[clang::trivial_abi]] P { int n; ~P() { printf("ends %d\n", n); } };
    void take(P p) { p.n = 12; }
    int main() { P own{1}; take(own); })";
  EXPECT_THAT(verdictsOf(checkWith(rewriting("= 12", "= 345").command(), text)),
              ElementsAre("miscompiled"));
}

TEST(Memory, ALeakMayBeThatOfTheWholeDestructor) {
  const std::string text = "void keep(int*) noexcept; struct Box { int* p; ~Box() { delete p; } };"
                           "void f() { Box box{new int(1)}; keep(box.p); }";
  EXPECT_THAT(render::describe(checkWith(rewriting("delete p;", "").command(), text)),
              HasSubstr("'box' is never destroyed, or else the storage"));
}

TEST(Memory, AnOptimiserKeepsItsFreedoms) {
  const std::string text = prelude + R"(
    int omitted() { Tick t; int* p = new int(3); int n = *p; delete p; return n; }
    int omittedInC() { void* p = malloc(8); if (!p) return tick(), 1; free(p); return 0; }
    void unseenLeak() { new int; }
    void beforeFree(int* p) { *p = 5; delete p; }
    struct Ends { int v; ~Ends() { v = 1; tick(); v = 2; } };
    void ending(Ends* p) { p->~Ends(); }
    struct Starts { long v[4]; Starts() { v[0] = 1; tick(); v[0] = 2; } ~Starts(); };
    Starts resultSlot() { return {}; }
    struct Built { int v; Built(); };
    Built::Built() { v = 1; tick(); v = 2; }
    void look(const int*) noexcept;
    int constant(int n) { const int c = n; look(&c); tick(); return c; }
    int types(int* a, float* b) { if (!a || !b) return 0; *a = 1; *b = 2; return *a; }
    void walled() noexcept { Undo u{level, 0}; level = 1; work(); }
    void see(int*) noexcept; int pick() noexcept;
    struct Copied { int v; Copied(const Copied&); };
    void parameter(Copied c) { see(&c.v); c.v = 2; }
    void skipped() { { goto in; int n; in: n = 2; see(&n); n = 3; } tick(); }
    struct Pooled { int v; static void operator delete(void* p) { tick(); ::operator delete(p); } };
    void deleted() { auto* p = new Pooled{1}; see(&p->v); p->v = 2; delete p; }
    inline int shown(int&& n) { see(&n); n = 2; return 1; }
    struct Members { int a = shown(1), b = pick(); };
    void memberTemporary() { Members m{}; tick(); })";
  for (const char* command : {"g++-12 -O2", "clang++-22 -O2"})
    for (const records::Result& result : checkWith(command, text))
      EXPECT_EQ(nameOf(result.verdict), "agrees") << render::describe({&result, 1});
}

TEST(Memory, APromiseIsNotReadWhileTheParametersEnd) {
  const std::string text = R"(// flags: -std=c++20
    #include <coroutine>
    void see(int*) noexcept; void tick() noexcept;
    struct P { ~P() { tick(); } };
    struct Task {
      struct promise_type {
        int n = 1;
        Task get_return_object() { return {*this}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
      }& promise;
    };
    static Task run(P p) { (void)p; co_return; }
    void f() {
      Task task = run({});
      see(&task.promise.n);
      task.promise.n = 70;
      std::coroutine_handle<Task::promise_type>::from_promise(task.promise).destroy();
    })";
  EXPECT_THAT(verdictsOf(checkWith(rewriting("task.promise.n = 70;", "").command(), text)),
              ElementsAre("agrees"));
}

TEST(Memory, AResultInRegistersMayBeBuiltElsewhere) {
  const std::string type =
      "struct [[clang::trivial_abi]] T { int n; T(); T(T&&); ~T(); }; void work();";
  driver::Compiler compiler("clang++-22 -O2");
  Source source{"case.cpp", type + "T f() { T t; work(); t.n = 70; return t; }"};
  EXPECT_EQ(nameOf(check::prove(source, {&compiler, 1}).at(0).verdict), "proved");
  Source wrong{"wrong.cpp", type + "T f() { T t; work(); return t; }"};
  EXPECT_EQ(nameOf(check::proveRefinement(source, wrong).at(0).verdict), "refuted");
}

TEST(Memory, AResultInRegistersIsGoneWhenItsEntryIsCalledAgain) {
  EXPECT_THAT(verdictsOf(checkWith("clang++-22", R"(
    struct [[clang::trivial_abi]] T { int n; T(int); T(const T&); ~T(); };
    void work(); void see(const T&);
    T f() { static int calls; ++calls; work(); T t(1); see(t); return t; })")),
              ElementsAre("agrees"));
}

TEST(Memory, AResultInRegistersIsGoneFromTheFrameThatBuiltIt) {
  for (const char* command : {"clang++-22 -O0", "clang++-22 -O2"})
    EXPECT_THAT(verdictsOf(checkWith(command, R"(
      struct [[clang::trivial_abi]] A { int n; A(); A(const A&); };
      void see(const A&); struct B { A a; B() { see(a); } };
      struct Loud { ~Loud(); }; int work(); void take(const Loud&, B, int);
      static B make() { return {}; }
      void f() { take(Loud(), make(), work()); })")),
                ElementsAre("agrees"))
        << command;
}

TEST(Memory, AResultInRegistersIsWatchedOnceItsAddressIsShown) {
  const std::string text = prelude +
                           "struct P { int n; }; void see(int*) noexcept;"
                           "P f() { P p{1}; see(&p.n); p.n = 70; tick(); p.n = 3; return p; }";
  auto verdictOn = [&](const std::string& command) {
    driver::Compiler compiler(command);
    return nameOf(check::prove({"case.cpp", text}, {&compiler, 1}).at(0).verdict);
  };
  EXPECT_EQ(verdictOn("clang++-22 -O2"), "proved");
  EXPECT_EQ(verdictOn(rewriting("p.n = 70;", "").command()), "refuted");
}

TEST(Memory, AVariableThatTheEnvironmentKnowsKeepsItsValueAfterItsLastUse) {
  driver::Compiler compiler("clang++-22 -O2");
  Source source{"case.cpp",
                prelude + "void g(int&); void f() { int n = 1; g(n); Tick(); work(); }"};
  EXPECT_EQ(nameOf(check::prove(source, {&compiler, 1}).at(0).verdict), "proved");
}

TEST(Memory, APathThatNeedsARicherEnvironmentIsNeitherExhaustedNorProved) {
  for (const char* text : {"int f(int* p, bool far) { return p ? p[far ? 9 : 0] : 0; }",
                           "void g(int*); void f(bool end) { int a[2]{}; g(a + (end ? 2 : 0)); }",
                           "void g(int*); const int c = 1; void f(bool b) { if (b) g((int*)&c); }",
                           "struct N { N* next; }; int f(N& n) { return n.next ? 1 : 0; }"}) {
    records::Result result = checkWith("clang++-22", text).at(0);
    EXPECT_EQ(nameOf(result.verdict), "agrees");
    EXPECT_FALSE(result.exhaustive);
    EXPECT_NE(result.leftOut, "");
    Source source{"case.cpp", text};
    EXPECT_NE(nameOf(check::proveRefinement(source, source).at(0).verdict), "proved") << text;
  }
}

TEST(Memory, NoProofOverlooksABlockThatIsReturnedOrAVariableThatEntriesShare) {
  auto verdictOn = [](const std::string& left, const std::string& right) {
    return nameOf(check::proveRefinement({"left.cpp", left}, {"right.cpp", right}).at(0).verdict);
  };
  const std::string right = "long* f() { return new long[2]{1}; }";
  EXPECT_EQ(verdictOn(right, right), "proved");
  EXPECT_NE(verdictOn(right, "long* f() { return new long[2]{3}; }"), "proved");
  EXPECT_NE(verdictOn("char* f() { return new char[9]; }", "char* f() { return new char[8]; }"),
            "proved");
  EXPECT_NE(verdictOn("char* f() { return new char[1]; }", "char* f() { return new char; }"),
            "proved");
  EXPECT_EQ(verdictOn("static int n; void set() { n = 1; } int get() { return n; }",
                      "static int n; void set() {} int get() { return n; }"),
            "bounded");
}

TEST(Memory, NoPathWritesToWhatIsConstant) {
  driver::Compiler compiler("clang++-22");
  auto run = [&](const std::string& qualifier) {
    Source source{
        "case.cpp",
        fmt::format("void g({} int*); int f() {{ int n = 1; g(&n); return n; }}", qualifier)};
    return verdictsOf(check::check(source, {&compiler, 1}, {.path = "g#1=write:1"}));
  };
  EXPECT_THAT(run(""), ElementsAre("agrees"));
  EXPECT_THROW(run("const"), InputError);
}

} // namespace
} // namespace unwindle::harness
