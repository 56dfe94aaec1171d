#include "oracle/core/validate.h"
#include "oracle/core/walk.h"
#include "oracle/input_error.h"
#include "oracle/tests/random_core.h"
#include "oracle/text/parser.h"
#include "oracle/text/printer.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <random>
#include <set>

namespace unwindle::core {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Program read(const std::string& declarations) {
  return text::parse("core 1\n" + declarations, "t.core");
}

std::string errorIn(const std::string& text) {
  try {
    text::parse(text, "t.core");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// The statements start on line 3.
std::string inFunction(const std::string& statements) {
  return "core 1\nfunction @f() {\n" + statements + "\n}\n";
}

std::string replaced(llvm::StringRef text, llvm::StringRef from, const std::string& to) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, from);
  return llvm::join(parts, to);
}

// Stored files depend on every spelling here.
const std::string everything = R"(core 2

callee errno
callee "S::S" name "S"
callee n
callee n#2

shape S size 24 align 8 movable {
  0: ptr table @vtable+16
  8: u8 mask 0x3
  12: i32 untouched
  16: ptr null
}
shape S#2 size 4

global @vtable size 24 align 8 readonly provider environment {
  16: @"?f@@YAXXZ"
}
global @format bytes "%d\n\x00"
global @e size 4 name "errno" shape S#2 callee errno

type Base shape S info @vtable
type "Derived *" thrown pointer shape S#2 info @vtable mangled "P7Derived" {
  Base offset 8 virtual -24
}

stub @make(built(S), reference(S#2) writable, text) -> pointer nullable throws callee "S::S"
stub @fail(hidden, bool) noreturn callee n provider library forwards(@make offset -8 deletes)

function @"?f@@YAXXZ"() provider nobody {}

entry @g(%1: i32 callee n#2) -> %0: object(S) name "ns::g" at 3:1 {
  slot &v size 24 align 8
  slot &v#2
  register %6: f32
  scope $4 at 3:10 {
    live &v
    %2: ptr = call @make(&v, @e, null) at 4:3
    scope $1 {
      cleanup !7 on unwinding in $4 rule temporary for "'v'" at 4:5 {
        store i8 &v+8, -1
      }
    }
    cancel !7
    %4: bool = less i32 %1, -5
    if %4 {
      return sparing !7
    } else {
      %3: f64 = convert i32 %1
      %3 = add %3, 0.5
    }
  }
  loop {
    try {
      %2 = allocate_exception(24)
      throw Base %2 destructor @"?f@@YAXXZ"
    } catch Base %5: ptr {
      goto ^2
    } catch %5 {
      rethrow
    }
  }
  label ^2
  wall {
    choose return-elision {
      rely temporary
    } or {
      stop impossible "never"
    }
  }
  unordered interleaved {
    %1 = load @e
  } and {
    print(1, @format, i32 -1)
  }
}

startup @"?f@@YAXXZ"
fresh-process
)";

TEST(CoreText, PrintsWhatItRead) {
  EXPECT_EQ(text::print(text::parse(everything, "t.core")), everything);
}

TEST(CoreText, ReadsTheExampleInTheDocs) {
  auto page = llvm::MemoryBuffer::getFile(UNWINDLE_SOURCE_DIR "/docs/core-format.md");
  ASSERT_TRUE(page);
  llvm::StringRef example = (*page)->getBuffer().split("```core").second.split("```").first;
  Program program = text::parse(example, "example");
  ASSERT_EQ(program.entries.size(), 1U);
  EXPECT_EQ(program.entries[0].name, "f");
  EXPECT_TRUE(program.types[TypeId{0}].environmentThrows);
  EXPECT_EQ(text::parse(text::print(program), "printed"), program);
}

TEST(CoreText, DerivesFunctionsAndCalleesFromSignatures) {
  Program program = read("shape S size 1\n"
                         "stub @make(u8, text) -> object(S)\n"
                         "entry @f(%n: i16) -> bool { return true }");
  const Function& stub = program.functions[FunctionId{0}];
  EXPECT_EQ(typeOf(stub), (FunctionType{{Type::Ptr, Type::U8, Type::Ptr}, std::nullopt}));
  EXPECT_EQ(stub.provider, Provider::Environment);
  EXPECT_EQ(program.callees[stub.stub->callee], (Callee{"make", "make"}));
  const Entry& entry = program.entries.at(0);
  EXPECT_EQ(typeOf(program.functions[entry.function]), (FunctionType{{Type::I16}, Type::Bool}));
  EXPECT_EQ(program.callees[entry.arguments.at(0)].key, "arg1");
  EXPECT_THAT(text::print(program), ::testing::Not(HasSubstr("callee")));
}

TEST(CoreText, NamesTakeTheIdsThatNumbersLeave) {
  EXPECT_EQ(read(R"(function @f(%n: i32) {
                      scope { scope $0 { cleanup !undo { %sum: i32 = add %n, %1 } } }
                      %1: i32 = copy 0
                      label ^done
                    })"),
            read(R"(function @f(%0: i32) {
                      scope $1 { scope $0 { cleanup !0 in $0 { %2: i32 = add i32 %0, %1 } } }
                      %1: i32 = copy 0
                      label ^0
                    })"));
}

TEST(CoreText, AllowsUseBeforeDefinition) {
  Program program = read(R"(entry @f()
                            function @f() {
                              call @later(1, &v, %x)
                              %x: u8 = load &v
                              slot &v size 1
                            }
                            stub @later(f64, reference(S), u8)
                            shape S size 1)");
  const auto& call = std::get<Call>(program.functions[FunctionId{0}].body.at(0).node);
  EXPECT_THAT(call.arguments, ::testing::ElementsAre(constant(fromDouble(1)), Operand(SlotId{0}),
                                                     Operand(Register{0})));
}

TEST(CoreText, AContinuationMayStartALine) {
  EXPECT_EQ(text::parse(inFunction("if true {}\n// otherwise\nelse { rethrow }"), "a"),
            text::parse(inFunction("if true {} else { rethrow }"), "b"));
}

TEST(CoreText, ConstantsFollowTheirType) {
  const std::pair<std::string, Value> cases[] = {
      {"i8 null, -128", -Value{128}},
      {"i64 null, -9223372036854775808", Value{1} << 63},
      {"u64 null, 18446744073709551615", allValues},
      {"bool null, true", 1},
      {"f32 null, 0.1", fromDouble(0.1F)},
      {"f64 null, 0.1", fromDouble(0.1)},
      {"f64 null, -0.0", Value{1} << 63},
      {"f64 null, 1e+100", fromDouble(1e100)},
      {"f32 null, -inf", 0xfff0000000000000},
      {"f64 null, nan", 0x7ff8000000000000},
      {"f64 null, raw(0x7ff8000000000001)", 0x7ff8000000000001},
      {"u8 null, raw(0x100)", 256},
      {"ptr null, raw(0x8)", 8}};
  for (const auto& [store, value] : cases) {
    Program program = text::parse(inFunction("store " + store), "t.core");
    EXPECT_EQ(std::get<Store>(program.functions[FunctionId{0}].body.at(0).node).value.value, value)
        << store;
    EXPECT_THAT(text::print(program), HasSubstr(store + "\n"));
  }
}

TEST(CoreText, IgnoresWhatEditorsAdd) {
  std::string untidy = replaced(everything, "  ", "\t");
  untidy = "\xef\xbb\xbf// d\xc3\xa9j\xc3\xa0 vu\n\n" + replaced(untidy, "{\n", "{ // \xc3\xa9\n");
  untidy.pop_back();
  EXPECT_EQ(text::parse(replaced(untidy, "\n", "\r\n"), "t.core"),
            text::parse(everything, "t.core"));
  EXPECT_EQ(text::parse("core 1", "t.core"), Program{});
}

TEST(CoreText, NeedsAVersionThatItKnows) {
  for (const char* text : {"", "stub @f()", "#include <new>", "core", "core 0", "core 1.5", "\xff"})
    EXPECT_EQ(errorIn(text),
              "t.core:1:1: a core file must start with its format version, the line 'core 2'");
  EXPECT_EQ(errorIn("\ncore 3\n<new syntax>"),
            "t.core:2:1: this file has format version 3, and this release reads up to version 2: "
            "it needs a newer unwindle");
  EXPECT_THAT(errorIn("core 99999999999999999999999"), HasSubstr("needs a newer unwindle"));
}

TEST(CoreText, SaysWhatIsWrongWithADeclaration) {
  const std::pair<std::string, std::string> cases[] = {
      {"func @f() {}", "2:1: expected a declaration, found 'func'"},
      {"stub f()", "2:6: expected a symbol, such as '@f', found 'f'"},
      {"stub @ ()", "2:7: expected a name after '@'"},
      {"stub @f();", "2:10: unexpected character \";\""},
      {"stub @f(i32", "2:12: expected ',' or ')', found the end of the line"},
      {"stub @f(int)", "2:9: expected a type or a kind of port, found 'int'; the choices are"},
      {"stub @f() throw", "2:11: expected an attribute, found 'throw'; the choices are throws, "},
      {"stub @f() throws throws", "2:18: 'throws' is given twice"},
      {"stub @f(object(S))", "2:16: there is no shape 'S'"},
      {"stub @f() callee k#2", "2:18: there is no callee 'k#2'"},
      {"stub @f()\nglobal @f", "3:8: function or global '@f' is defined twice"},
      {"shape S#", "2:9: expected a small number after '#'"},
      {"shape S size 4294967296", "2:14: expected a number that fits u32, found '4294967296'"},
      {"global @g bytes \"abc", "2:17: the string does not end on its line"},
      {R"(global @g bytes "\q")", "2:18: unknown escape"},
      {"global @g name g", "2:16: expected a string, found 'g'"},
      {"global @g\nstartup @g", "3:9: expected a function, found '@g'"},
      {"function @f() {}\nstartup @f\nstartup @f", "4:1: 'startup' is given twice"},
      {"function @f() {\nloop {\n}", "2:15: this '{' is never closed"},
      {"function @f() {}}", "2:17: expected the end of the line, found '}'"},
      {"function @f(%1: i32) {}", "2:13: this parameter is %0"},
      {"function @f(%a: i32, %a: i32) {}", "2:22: parameter '%a' is defined twice"},
      {"function @f(%a: i32) { %0 = copy 1 }", "2:24: '%0' is a parameter that has another name"},
      {"entry @f() -> %r: i32 {}", "2:15: only an object result has a register"}};
  for (const auto& [declarations, message] : cases)
    EXPECT_THAT(errorIn("core 1\n" + declarations), StartsWith("t.core:" + message));
}

TEST(CoreText, SaysWhatIsWrongWithAStatement) {
  const std::pair<std::string, std::string> cases[] = {
      {"break", "3:1: expected a statement, found 'break'"},
      {"call @g()", "3:6: there is no function or global '@g'"},
      {"%x = load null", "3:1: '%x' has no type"},
      {"%x: i32 = copy 1\n%x: u8 = copy 1", "4:1: '%x' already has type i32"},
      {"%x: bool = less 1, 2", "3:17: expected the type of the operand, found '1'"},
      {"store u8 null, 256", "3:16: expected a value of type u8, found '256'"},
      {"store u64 null, -1", "3:17: expected a value of type u64, found '-1'"},
      {"store i32 null, 1.5", "3:17: expected a value of type i32, found '1.5'"},
      {"store f32 null, 1e99", "3:17: expected a value of type f32, found '1e99'"},
      {"call null(99999999999999999999)", "3:11: expected a value, found"},
      {"store u8 &v, 1", "3:10: there is no slot '&v'"},
      {"cleanup {}", "3:9: there is no scope around this statement to own it"},
      {"rely luck", "3:6: expected a rule, found 'luck'; the choices are scope-exit, "},
      {"goto ^a ^b", "3:9: expected the end of the line, found '^b'"}};
  for (const auto& [statements, message] : cases)
    EXPECT_THAT(errorIn(inFunction(statements)), StartsWith("t.core:" + message));
}

TEST(CoreText, PlacesTheValidatorsProblemsInTheText) {
  EXPECT_EQ(errorIn(inFunction("loop {\n  goto ^nowhere at 70:7\n}")),
            "t.core:4:3: the function has no such label");
  EXPECT_THAT(errorIn("core 1\nshape A\nshape B align 3"), StartsWith("t.core:3:1: an alignment"));
  EXPECT_THAT(errorIn("core 1\nfunction @f() {}\nentry @f(i32) at 9:9"),
              StartsWith("t.core:3:1: the signature"));
}

TEST(CoreText, RefusesAbsurdSizes) {
  auto nested = [](size_t depth) {
    return inFunction(replaced(std::string(depth, '{'), "{", "loop {") + std::string(depth, '}'));
  };
  Program deepest = text::parse(nested(maxNesting), "t.core");
  EXPECT_EQ(text::parse(text::print(deepest), "t.core"), deepest);
  EXPECT_THAT(errorIn(nested(maxNesting + 1)), HasSubstr("blocks nest more than 1000 deep"));
  EXPECT_THAT(errorIn(nested(50000)), HasSubstr("blocks nest more than 1000 deep"));
  for (const char* statement :
       {"%4000000000: i32 = copy 0", "scope $1048576 {}", "label ^99999999999999999999999"})
    EXPECT_THAT(errorIn(inFunction(statement)), HasSubstr("is too large"));
  EXPECT_THAT(errorIn(inFunction("slot &v size 16777216")), HasSubstr("at most 16777215 bytes"));
}

TEST(CoreText, PrintsAnInvalidProgram) {
  Program program = read("function @f() {}");
  program.functions[FunctionId{0}].body = {
      {Call{Register{4}, FunctionId{5}, {SlotId{6}, GlobalId{7}, Register{8}}}}};
  EXPECT_THAT(text::print(program), HasSubstr("%?4 = call ?5(?6, ?7, %?8)"));
}

TEST(CoreText, RandomProgramsSurviveTheRoundTrip) {
  std::set<size_t> nodesSeen;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Program program = randomProgram(seed);
    std::string text = text::print(program);
    std::optional<Problem> problem = validate(program);
    ASSERT_FALSE(problem) << "seed " << seed << ": " << problem->message << "\n" << text;
    ASSERT_TRUE(text::parse(text, "t.core") == program) << "seed " << seed << "\n" << text;
    for (const Function& function : program.functions)
      forEachStatement(function.body,
                       [&](const Statement& each) { nodesSeen.insert(each.node.index()); });
  }
  EXPECT_EQ(nodesSeen.size(), std::variant_size_v<decltype(Statement::node)>);
}

TEST(CoreText, DamagedTextIsRefusedOrReadWhole) {
  std::mt19937 engine(1);
  for (int round = 0; round < 200; ++round) {
    std::string text = everything;
    size_t place = engine() % text.size();
    size_t length = engine() % 12;
    size_t source = engine() % text.size();
    text.replace(place, length, everything, source, engine() % 12);
    if (std::string error = errorIn(text); error != "accepted") {
      EXPECT_THAT(error, ContainsRegex("^t.core:[1-9][0-9]*:[1-9][0-9]*: ")) << text;
      continue;
    }
    Program program = text::parse(text, "t.core");
    EXPECT_TRUE(text::parse(text::print(program), "t.core") == program) << text;
  }
}

} // namespace
} // namespace unwindle::core
