#include "generators/tests/basic_case.h"
#include "harness/tests/fake_compiler.h"
#include "harness/tests/runtime_choice.h"
#include "harness/tests/shell.h"
#include "harness/triage/identity/signature.h"
#include "harness/triage/identity/variants.h"
#include "harness/triage/reduce/batch.h"
#include "harness/triage/reduce/reduce.h"
#include "harness/triage/reduce/shrink.h"
#include "oracle/syntax/tree.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::harness {
namespace {

using llvm::json::Object;
using system::Outcome;
using testing::HasSubstr;
using testing::Not;
using Triage = Shell;

/// Two bugs of Clang, on different paths of one function, among much else.
const std::string twoBugs = R"(// A user's file.
#include <new>
struct A { A(int); A(const A&); ~A(); int id; };
struct T { T(int); ~T() noexcept(false); };
bool pick(int) noexcept;
void work(int);
static int helper(int n) { A a(n); work(n); return n + 1; }
A f(int n) {
  A first(helper(1));
  for (int i = 0; i < 2 && pick(i); ++i)
    try { work(i); } catch (int) { A v((T(2), 3)); }
  if (pick(n)) { T local(4); return A(5); }
  return first;
}
)";

TEST_F(Triage, ReduceKeepsTheFaultThatWasAskedFor) {
  write("it's.cpp", twoBugs);
  for (auto [rule, line] : {std::pair{"unwinding/missing/variable/temporary-throws", "void f() { "},
                            {"returned-object/missing/result/destructor-throws", "A f() {"}}) {
    Outcome outcome =
        shell(std::string("unwindle reduce it*s.cpp -c clang++-22 --json -o small.cpp "
                          "--signature '*/") +
              rule + "'");
    EXPECT_EQ(outcome.code, 0);
    Object finding = json(outcome);
    EXPECT_EQ(finding.getString("signature"), std::string("clang/linux/") + rule);
    EXPECT_LE(llvm::count(read("small.cpp"), '\n'), 9) << read("small.cpp");
    EXPECT_THAT(read("small.cpp"), testing::AllOf(HasSubstr(line), Not(HasSubstr("include"))));
    const Object& difference =
        *finding.getObject("example")->getArray("differences")->front().getAsObject();
    EXPECT_EQ(shell(difference.getString("replay")->str()).code, 1);
  }
  EXPECT_EQ(read("it's.cpp"), twoBugs);
}

TEST_F(Triage, ReducesTemplatesAndAggregates) {
  write("case.cpp", R"(struct [[nodiscard]] A { A(int); ~A(); };
    template <int> struct Of { Of(int); ~Of() noexcept(false); };
    using T = Of<0>;
    struct Row { int first; A a; int last = 3; };
    template <class U> static void body() { int n = 1, m = 2; Row row{n, (U(2), 1), 5}; }
    int other() { return Row{1, A(2)}.first; }
    void f() { body<T>(); })");
  EXPECT_EQ(shell("unwindle reduce case.cpp -c clang++-22 --entry f").code, 0);
  std::string reduced = read("case.reduced.cpp");
  EXPECT_THAT(reduced, Not(testing::ContainsRegex("template|using|nodiscard|= 2|return")));
  EXPECT_LE(llvm::count(reduced, '\n'), 12) << reduced;
}

TEST_F(Triage, ALambdaOrAnArrayThatDoesNotMatterIsNotInTheSignature) {
  write("case.cpp", R"(struct A { A(int); A(); ~A() noexcept(false); };
    void f() { [](int) -> A { A a[1] = {}; return 1; }(1); })");
  EXPECT_EQ(json(shell("unwindle reduce case.cpp -c clang++-22 --json")).getString("signature"),
            "clang/linux/returned-object/missing/result/destructor-throws")
      << read("case.reduced.cpp");
}

TEST(Reduce, StopsAtItsDeadlineWithACaseThatStillFails) {
  Source source{"case.cpp", twoBugs};
  driver::Compiler compiler("clang++-22");
  triage::Reduction cut = reduce(source, compiler, triage::requireFault(source, compiler, {}),
                                 {.deadline = triage::Deadline::clock::now()});
  EXPECT_FALSE(cut.isFinished);
  EXPECT_GT(llvm::count(cut.source.text, '\n'), 20);
  EXPECT_TRUE(stillFails(cut.fault, cut.source, compiler));
}

TEST(ReplayOutcome, TheSameTraceIsTheSameFaultWhateverItsDiagnosis) {
  Source source{"case.cpp", twoBugs};
  driver::Compiler compiler("clang++-22");
  triage::Fault fault = triage::requireFault(source, compiler, {});
  fault.result.differences[0].symptom = "repeated";
  EXPECT_EQ(replay(fault, source, compiler), triage::ReplayOutcome::Fails);
  fault.result.differences[0].observed.pop_back();
  EXPECT_EQ(replay(fault, source, compiler), triage::ReplayOutcome::NotSettled);
}

TEST_F(Triage, ReducesAClosedCase) {
  Outcome outcome =
      shell("unwindle reduce " UNWINDLE_SOURCE_DIR "/corpus/bugs/nrvo-goto-backwards.cpp "
            "-c g++-12 -o small.cpp --json");
  EXPECT_EQ(json(outcome).getString("signature"),
            "gcc/linux/scope-exit/missing/returned-variable/jump+goto");
  EXPECT_LE(llvm::count(read("small.cpp"), '\n'), 20) << read("small.cpp");
  EXPECT_EQ(shell("unwindle check small.cpp -c clang++-22").code, 0) << "it has drifted";
}

TEST_F(Triage, ObjectsThatLookAlikeAreNotMistakenForEachOther) {
  write("case.cpp", R"(struct A { ~A(); }; struct T { ~T() noexcept(false); }; struct C { A n; };
    void unclear() { C c; A v = (T(), A()); }
    struct B { ~B() noexcept(false); };
    B clear() { { B a; try { B b; return B(); } catch (...) {} } return B(); })");
  EXPECT_THAT(shell("unwindle check case.cpp -c clang++-22 --entry unclear").output,
              HasSubstr("'c' is never destroyed, or else 'v'"));
  EXPECT_THAT(
      shell("unwindle check case.cpp -c clang++-22 --entry clear --path '~B#1=throw'").output,
      HasSubstr("the returned object is never destroyed"));
  Outcome outcome = shell("unwindle reduce " UNWINDLE_SOURCE_DIR
                          "/corpus/bugs/nrvo-abandoned-return.cpp -c clang++-22 --json");
  EXPECT_EQ(json(outcome).getString("signature"),
            "clang/linux/scope-exit/missing/returned-variable/scope-end+try");
}

TEST(Reduce, SeesTheBodyOfAnUnusedTemplateOnEachTarget) {
  Source source{"case.cpp", "template <class U> U same(U u) { return u; }"};
  for (core::Platform platform : {core::Platform::Linux, core::Platform::Msvc}) {
    Profile profile;
    profile.platform = platform;
    EXPECT_EQ(syntax::read(source, profile).nodes.at(1).range.end, source.text.size());
  }
}

TEST(Reduce, SeesACoroutineWithAFunctionTryBlock) {
  Source source{"case.cpp", R"(#include <coroutine>
    struct T { struct promise_type { T get_return_object(); void return_void(); void unhandled_exception();
      std::suspend_never initial_suspend(); std::suspend_never final_suspend() noexcept; }; };
    template <class U> T generic(int) try { co_return; } catch (...) {}
    T plain(int) try { co_return; } catch (...) {})"};
  Profile profile;
  profile.flags = {"-std=c++20"};
  syntax::Tree tree = syntax::read(source, profile);
  ASSERT_EQ(tree.nodes[0].children.size(), 3);
  for (syntax::NodeId id : llvm::drop_begin(tree.nodes[0].children))
    EXPECT_TRUE(tree.at(tree.nodes[id].range).ends_with("catch (...) {}"));
  EXPECT_TRUE(readCase(source, profile).bodies.at(0).has_value());
}

TEST_F(Triage, ReducesACrash) {
  write("case.cpp",
        "struct T { T(); T(const T&); ~T() noexcept(false); };\nvoid work();\n"
        "T f(bool b) { T t; work(); if (b) return t; try {} catch (const T&) {} return t; }");
  Outcome outcome = shell("unwindle reduce case.cpp -c g++-12 --json");
  // Debian's GCC names its own frames only where the C library has no debug symbols.
  const std::string crash = "gcc/linux/crash/Segmentation-fault/";
  EXPECT_THAT(
      json(outcome).getString("signature").value_or("").str(),
      testing::AnyOf(crash + "unknown+try", crash + "maybe_splice_retval_cleanup-do_poplevel"));
  EXPECT_THAT(read("case.reduced.cpp"), testing::AllOf(HasSubstr("try"), Not(HasSubstr("if"))));
}

TEST_F(Triage, ReducesAndBlamesWhatOnlyAProofFinds) {
  // Three paths do not reach the throw.
  write("case.cpp",
        "struct A { A(int); ~A(); }; struct T { T(int); ~T() noexcept(false); }; void work();\n"
        "void f() { work(); work(); work(); work(); A v((T(2), 1)); }");
  ASSERT_EQ(shell("unwindle check case.cpp -c clang++-22 --paths 3").code, 0);
  EXPECT_EQ(shell("unwindle reduce case.cpp -c clang++-22 --paths 3").code, 0);
  EXPECT_THAT(read("case.reduced.cpp"), HasSubstr("};\nvoid f() { A a((A("));
  EXPECT_THAT(shell("unwindle blame case.cpp -c clang++-22 --paths 3").output,
              HasSubstr("proved wrong"));
}

TEST(Batcher, WritesOnceWhatNoEditTouchesAndLeavesOutWhatIsInvalid) {
  Source source{"case.cpp",
                "struct A { A(); };\nstruct B { B(); };\nB::B() {}\nvoid f() { A a; B b; }\n"};
  triage::Draft draft(syntax::read(source, {}), {.entry = {4, 6}});
  triage::Batcher batcher(draft, source.path, {});
  auto replacing = [&](const std::string& old, const std::string& text) {
    size_t at = source.text.find(old);
    return batcher.tailOf({{{{at, at + old.size()}, text}}});
  };
  EXPECT_THAT(replacing("{}", "{ ; }").text, testing::StartsWith("struct B"));
  triage::Tails tails{
      {0, replacing("B b;", "")}, {1, replacing("A a;", "C c;")}, {2, replacing("{}", "{ ; }")}};
  EXPECT_TRUE(batcher.dropInvalid(tails));
  EXPECT_FALSE(batcher.dropInvalid(tails));
  std::string joined = batcher.join(tails).text;
  llvm::StringRef text = joined;
  EXPECT_EQ(text.count("struct A"), 1) << text.str();
  EXPECT_EQ(text.count("void f"), 2) << text.str();
  EXPECT_EQ(batcher.ownerOf("c2::f"), 2);
  EXPECT_EQ(batcher.ownerOf("c2"), std::nullopt);
}

TEST(Shrink, AMemberThatLosesItsLastUseGoesUnlessItIsSpared) {
  Source source{"case.cpp", "struct A { A(); A(A&&); }; void g();\n"
                            "void f(A& a) { A b = (g(), static_cast<A&&>(a)); }\n"};
  triage::Draft draft(syntax::read(source, {}), {});
  triage::Edit edit{{{{source.text.find("A b"), source.text.rfind('}')}}}};
  EXPECT_THAT(apply(draft, edit), Not(HasSubstr("A(A&&);")));
  edit.sparesMembers = true;
  EXPECT_THAT(apply(draft, edit), testing::AllOf(HasSubstr("A(A&&);"), Not(HasSubstr("g()"))));
}

TEST(Shrink, DropsAnAllocationFromAroundAnInitialiser) {
  Source source{"case.cpp",
                "struct A { explicit A(char); void* operator new(unsigned long, int); };"
                "\nvoid f() { new (0) A('x'); }\n"};
  triage::InterestingnessTest interesting{.holds = [](const Source& candidate) {
    return llvm::StringRef(candidate.text).contains("('x')") ? std::optional(triage::Hints{})
                                                             : std::nullopt;
  }};
  EXPECT_THAT(shrink(source, {}, {.entry = {2, 6}}, interesting).text, Not(HasSubstr("new")));
}

TEST(Shrink, TurnsTemplatesIntoPlainFunctions) {
  for (const char* rest : {"template <class T> void g() { T('x'); }\nvoid f() { g<A>(); }\n",
                           "template <class T> void g(T) { T('x'); }\nvoid f() { g(A(0)); }\n"}) {
    Source source{"case.cpp", std::string("struct A { A(char); };\n") + rest};
    triage::Draft draft(syntax::read(source, {}), {});
    triage::Edits edits;
    dropTemplates(draft, edits);
    ASSERT_EQ(edits.size(), 1);
    Source plain{"case.cpp", apply(draft, edits[0])};
    EXPECT_THAT(plain.text, testing::AllOf(HasSubstr("A('x')"), Not(HasSubstr("template"))));
    EXPECT_THAT(syntax::errorsIn(plain, {}), testing::IsEmpty()) << plain.text;
  }
}

TEST(Shrink, MakesCoroutinesPlainAndKeepsWhatTheyAwait) {
  Profile profile{{"-std=c++20"}};
  Source source{"case.cpp", R"(#include <coroutine>
struct Task { struct promise_type {
  Task get_return_object(); std::suspend_never initial_suspend();
  std::suspend_never final_suspend() noexcept; void unhandled_exception(); void return_void(); }; };
std::suspend_never kept();
static Task inner() { co_await kept(); co_return; }
Task f() { return inner(); }
)"};
  triage::InterestingnessTest interesting{.holds = [](const Source& candidate) {
    return llvm::StringRef(candidate.text).count("kept()") == 2 ? std::optional(triage::Hints{})
                                                                : std::nullopt;
  }};
  std::optional<Source> plain =
      shrinkOnce(source, profile, {}, interesting, triage::dropSuspensions);
  EXPECT_THAT(plain.value_or(source).text, Not(testing::ContainsRegex("Task|co_")));
}

TEST(Shrink, ABatchWhoseControlFailsRulesNothingOut) {
  Source source{"case.cpp", "void g(int);\nvoid f() { g(1); g(2); g(3); g(4); g(5); }\n"};
  triage::Hints hints{.entry = {2, 6}};
  triage::InterestingnessTest interesting{
      .holds =
          [&](const Source& candidate) {
            return llvm::StringRef(candidate.text).contains("(3)") ? std::optional(hints)
                                                                   : std::nullopt;
          },
      .screen = [](const Source&) { return std::vector<std::string>{"c0::f"}; }};
  EXPECT_THAT(shrink(source, {}, hints, interesting).text, Not(testing::ContainsRegex("[1245]")));
}

TEST(Shrink, RenamesAroundTheTraitsOfTheLibrary) {
  Source source{"case.cpp", R"(#include <utility>
struct Pair { int value; template <int> int get(); };
template <> struct std::tuple_size<Pair> { static constexpr int value = 1; };
template <> struct std::tuple_element<0, Pair> { using type = int; };
void entry() { auto [part] = Pair(); }
)"};
  triage::Draft draft(syntax::read(source, {}), {});
  Source renamed{source.path, apply(draft, renameAll(draft))};
  EXPECT_THAT(renamed.text, HasSubstr("tuple_size<A> { static constexpr int value"));
  EXPECT_THAT(syntax::errorsIn(renamed, {}), testing::IsEmpty()) << renamed.text;
}

TEST(Signature, KeepsTheNameOfTheFunctionInWhichGccGaveUp) {
  records::Result crash{.verdict = records::Verdict::CompilerCrash,
                        .compilerOutput = "a.cpp:3:1: internal compiler error: in "
                                          "expand_expr_real_1, at expr.c:10234\n"};
  EXPECT_EQ(triage::signatureOf(crash, "gcc/linux/"),
            "gcc/linux/crash/in-expand_expr_real_1/unknown");
}

TEST(Shrink, SeesEachErrorWhateverWasParsedBefore) {
  for (const char* head : {"", "#include <new>\n", "// <new>\n\n#include <new>\n", ""}) {
    std::string text = std::string(head) + "std::bad_alloc error;";
    EXPECT_EQ(syntax::errorsIn({"case.cpp", text}, {}).empty(), *head != 0) << text;
    EXPECT_THAT(syntax::errorsIn({"case.cpp", "#include <absent>\n" + text}, {}),
                Not(testing::IsEmpty()));
  }
}

TEST(Shrink, PlacesAnErrorWhateverCommentsComeAmongTheHeaders) {
  for (const char* head : {"#include <new>\n", "// one\n#include <new>\n",
                           "// #include <absent>\n\n  #include <new>\n// two\n"}) {
    std::string text = std::string(head) + "std::bad_alloc right; Absent wrong;";
    EXPECT_THAT(syntax::errorsIn({"case.cpp", text}, {}),
                testing::ElementsAre(text.find("Absent")));
  }
}

TEST(Shrink, AnEditThatTheParserCannotSurviveIsOnlyAnError) {
  std::string text = "struct C { C() {} C(int) {} int m = (C(1), 2); };\nvoid f() { C c(1); }";
  EXPECT_THAT(syntax::errorsIn({"case.cpp", text}, {}), testing::SizeIs(1));
}

TEST(Shrink, AsksOnlyAboutValidCodeAndKeepsEachImprovement) {
  for (uint64_t seed : {1, 2}) {
    Source source{"case.cpp", generators::basicCase({seed, 1, 4})};
    std::string kept;
    triage::InterestingnessTest interesting{
        .holds = [](const Source& candidate) -> std::optional<triage::Hints> {
          EXPECT_THAT(syntax::errorsIn(candidate, {}), testing::IsEmpty()) << candidate.text;
          return llvm::StringRef(candidate.text).contains('~') ? std::optional(triage::Hints{})
                                                               : std::nullopt;
        },
        .keep = [&](const Source& best) { kept = best.text; }};
    EXPECT_EQ(shrink(source, {}, {}, interesting).text, kept);
    // A class goes with its last use, so one use may have to stay.
    std::string least = "struct A {\n  ~A();\n};\n";
    EXPECT_THAT(kept, testing::AnyOf(least, least + "void f() { A(); }\n",
                                     least + "void f() { A a; }\n", least + "A g();\n"));
  }
}

TEST_F(Triage, ExitsAsCViseAndGitBisectExpect) {
  write("case.cpp", leak);
  write("broken.cpp", "void f() { int }");
  for (const auto& [arguments, cvise, bisect] :
       std::initializer_list<std::tuple<std::string, int, int>>{
           {"case.cpp -c clang++-22 --signature '*/unwinding/missing/*'", 0, 1},
           {"case.cpp -c clang++-22 --signature '*/crash/*'", 1, 125},
           {"case.cpp -c g++-12", 1, 0},
           {"case.cpp -c build/bin/clang++", 1, 125},
           {"broken.cpp -c g++-12", 1, 128}}) {
    EXPECT_EQ(shell("unwindle check --exit-for cvise " + arguments).code, cvise) << arguments;
    EXPECT_EQ(shell("unwindle check --exit-for bisect " + arguments).code, bisect) << arguments;
  }
}

TEST_F(Triage, BlamesClangsFrontEndAndListsTheReleases) {
  write("case.cpp", leak);
  Object finding = json(shell("unwindle blame case.cpp -c 'clang++-22 -O2' --json"));
  const Object& blame = *finding.getObject("blame");
  EXPECT_EQ(blame.getString("stage"), "front end");
  EXPECT_EQ(blame.getString("lowest_level"), "-O0");
  EXPECT_THAT(*blame.getArray("failing"), testing::Contains("clang++-16"));
}

TEST_F(Triage, WhatOnlyHoldsATemporaryStaysOutOfTheSignature) {
  for (const char* statement :
       {"A a = [b = T()](int) -> A { return {}; }(1);", "A a = T() ? A() : A();"}) {
    write("case.cpp", std::string("struct A { ~A(); };\nstruct T { ~T() noexcept(false); operator "
                                  "bool(); };\nvoid f() { ") +
                          statement + " }");
    EXPECT_THAT(shell("unwindle reduce case.cpp -c clang++-22").output,
                HasSubstr("/variable/temporary-throws\n"));
  }
}

TEST_F(Triage, BlamesThePassThatBringsTheFault) {
  // The destructor's call is dropped as soon as the limit lets InstCombine run.
  FakeCompiler compiler(R"(case "$*" in *-O0* | *-disable-llvm-passes*) ;; *)
    case "$*" in *bisect-limit*) clang++-22 "$@" 2>&1 | grep -qi ": running pass.*InstCombine" ;; esac &&
      case "$*" in *limit=-1*) ;; *) sed -i 's/S s;/new S;/' "$source" ;; esac ;;
  esac)");
  write("case.cpp", "struct S { S(); ~S(); }; void f() { S s; }");
  Object finding =
      json(shell("unwindle blame case.cpp --json -c '" + compiler.command() + " -O2'"));
  const Object& blame = *finding.getObject("blame");
  EXPECT_EQ(blame.getString("stage"), "optimiser");
  EXPECT_THAT(blame.getString("pass")->lower(), HasSubstr("instcombine"));
  EXPECT_EQ(blame.getString("lowest_level"), "-Og");
  EXPECT_THAT(*blame.getArray("right"), testing::Contains("clang++-22"));
}

TEST_F(Triage, APassThatOnlyBringsAFaultOutIsNotBlamed) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  Object finding = json(shell("unwindle blame --json -c 'clang++-22 -O2' " UNWINDLE_SOURCE_DIR
                              "/corpus/windows/value-across-except-blocks.cpp"));
  EXPECT_EQ(finding.getObject("blame")->getString("stage"), "back end");
  EXPECT_EQ(finding.getObject("blame")->getString("pass"), "win-eh-prepare");
}

TEST_F(Triage, APassThatOnlyExposesWrongIrIsNotBlamed) {
  // The front end says that a value is never 1, and only the optimiser makes use of that.
  FakeCompiler compiler(R"(case "$*" in *-O0*) ;; *)
    sed -i 's/see(n == 1)/__builtin_assume(n != 1); &/' "$source" ;; esac)");
  write("case.cpp", "void see(bool); void f(int n) { see(n == 1); }");
  Object finding =
      json(shell("unwindle blame case.cpp --json -c '" + compiler.command() + " -O2'"));
  EXPECT_EQ(finding.getObject("blame")->getString("stage"), "front end");
  EXPECT_THAT(finding.getObject("blame")->getString("evidence")->str(), HasSubstr("exposed by"));
}

TEST_F(Triage, ABugReportNeedsNothingOfOurs) {
  // The two objects are of one class, so only their numbers show the order.
  write("case.cpp", "struct A { A(int); ~A() noexcept(false); }; bool pick();\n"
                    "A f() { A a(1); A b(2); if (pick()) return A(3); return A(4); }");
  Object finding = json(shell("unwindle blame case.cpp -c g++-12 --bug-report --json "
                              "--signature '*/out-of-order/*'"));
  const Object& reproducer = *finding.getObject("reproducer");
  ASSERT_EQ(reproducer.getBoolean("standalone"), true);
  write("bug.cpp", reproducer.getString("program")->str());
  Outcome native = shell(reproducer.getString("command")->str() + " bug.cpp -o bug && ./bug");
  EXPECT_THAT(native.output, HasSubstr("~A #2\nA::~A #1\nA::~A #3\n"));
  EXPECT_THAT(reproducer.getString("output")->str(), HasSubstr("~A #2\nA::~A #3\nA::~A #1\n"));
}

TEST_F(Triage, AnUndefinedPathBesideTheWrongOneDoesNotStopAReduction) {
  driver::Compiler compiler("clang++-22");
  Source source{"case.cpp", R"(struct A { A(int); ~A(); }; struct T { T(); ~T() noexcept(false); };
    bool pick() noexcept; void needless() noexcept;
    void f() {
      int never;
      A v((T(), pick() ? never : 1));
      needless();
    })"};
  triage::Fault fault = triage::requireFault(source, compiler, {});
  ASSERT_NE(fault.result.undefinedPaths, 0);
  triage::Reduction alone = isolate(source, compiler, fault).value();
  // Only cases that still have an undefined path will do.
  triage::ReduceOptions options{.accepts = [](const Source& candidate) {
    return llvm::StringRef(candidate.text).contains("A v((T(), pick() ? never : 1))");
  }};
  EXPECT_THAT(reduce(alone.source, compiler, alone.fault, options).source.text,
              testing::Not(testing::HasSubstr("needless")));
}

} // namespace
} // namespace unwindle::harness
