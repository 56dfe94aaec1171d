#include "oracle/core/validate.h"
#include "oracle/input_error.h"
#include "oracle/text/parser.h"

#include <gmock/gmock.h>

#include <functional>

namespace unwindle::core {
namespace {

using ::testing::HasSubstr;

std::string verdictOn(const std::string& declarations) {
  try {
    text::parse("core 1\n" + declarations, "t.core");
  } catch (const InputError& error) {
    return error.what();
  }
  return "valid";
}

std::string verdictOnBody(const std::string& statements) {
  return verdictOn("type E\nstub @take(i32)\nstub @give() -> i32\n"
                   "function @f(%i: i32, %p: ptr, %b: bool, %d: f64) {\nslot &v\n" +
                   statements + "\n}");
}

using Examples = std::initializer_list<std::pair<std::string, std::string>>;

void expectProblemsInBodies(Examples examples) {
  for (const auto& [statements, message] : examples)
    EXPECT_THAT(verdictOnBody(statements), HasSubstr(message)) << statements;
}

TEST(Validate, Declarations) {
  Examples examples = {
      {"shape S size 16777216", "an object has at most 16777215 bytes, not 16777216"},
      {"global @g align 0", "an alignment is a power of two below 16777216, not 0"},
      {"shape S size 4 { 1: i32 }", "the cell at 1 does not fit in shape 'S'"},
      {"shape S size 4 { 4294967295: i32 }", "does not fit in shape 'S'"},
      {"shape S size 4 { 0: i32 null }", "a null or table cell must be a ptr"},
      {R"(global @g size 1 bytes "ab")", "the bytes do not fit in global 'g'"},
      {"global @g size 8 { 1: @g }", "the relocation at 1 does not fit in global 'g'"},
      {"shape S size 2\nglobal @g size 1 shape S", "the shape does not fit in global 'g'"},
      {"global @g callee g", "global 'g' has a callee, so it needs a shape"},
      {"type E\ntype E#2 info @g\nglobal @g", "type 'E' is defined twice"},
      {"type E\nglobal @typeinfo.E", "symbol 'typeinfo.E' is defined twice"},
      {"stub @f(void)", "a parameter cannot be void"},
      {"stub @f(built)", "an object, built or ended port needs a shape"},
      {"stub @f(pointer writable)", "a writable port needs a shape"},
      {"stub @f(pointer) -> storage", "a storage result needs a scalar first parameter"},
      {"stub @f() throws noreturn", "a stub that can only throw needs a type to throw"},
      {"function @f(%a: u8) {}\nentry @f(i8)", "the signature does not match function 'f'"},
      {"stub @f()\nentry @f()", "'f' is a stub, so a run cannot start there"},
      {"function @f(%a: u8) {}\nstartup @f", "the startup function must take no parameters"},
      {"function @f() -> u8 { return }", "the function has a result, so return needs a value"},
      {"function @f() -> u8 { return @f }", "the returned value must be u8, not ptr"}};
  for (const auto& [declarations, message] : examples)
    EXPECT_THAT(verdictOn(declarations), HasSubstr(message)) << declarations;
  EXPECT_EQ(verdictOn("function @f() -> u8 {}"), "valid");
}

TEST(Validate, OperandTypes) {
  expectProblemsInBodies({
      {"%i = add %d, 1", "the first operand must be i32, not f64"},
      {"%i = add 1, &v", "the second operand must be i32, not ptr"},
      {"%i = less %i, 1", "the result must be bool, not i32"},
      {"%i = distance %p, %p", "the result must be i64, not i32"},
      {"%p = add %p, %p", "'add' does not apply to ptr"},
      {"%d = xor %d, %d", "'xor' does not apply to f64"},
      {"%i = offset i32 %i, 1", "'offset' does not apply to i32"},
      {"%i = convert %p", "there is no conversion from ptr to i32"},
      {"%p = convert %i", "there is no conversion from i32 to ptr"},
      {"%i = shift_left %i, %d", "a shift count must be an integer, not f64"},
      {"%p = offset %p, %i", "an offset must be i64 or u64, not i32"},
      {"%i = load %i", "the address must be ptr, not i32"},
      {"store i32 %i, 0", "the address must be ptr, not i32"},
      {"store u32 &v, %i", "the value must be u32, not i32"},
      {"%p = copy @f+1", "the address of a function takes no offset"},
      {"if %i {}", "the condition must be bool, not i32"},
      {"return 1", "the function has no result, so return takes no value"},
      {"throw E %i", "the thrown object must be ptr, not i32"},
      {"throw E %p destructor %i", "the destructor must be ptr, not i32"},
      {"try {} catch %i {}", "a handler's register must be ptr, not i32"},
  });
}

TEST(Validate, Calls) {
  expectProblemsInBodies({
      {"call %i()", "the callee must be ptr, not i32"},
      {"call @take()", "'take' takes 1 argument, not 0"},
      {"call @take(%p)", "argument 1 of 'take' must be i32, not ptr"},
      {"%i = call @take(1)", "'take' has no result"},
      {"%p = call @give()", "the result must be i32, not ptr"},
      {"end_catch(1)", "'end_catch' takes 0 arguments, not 1"},
      {"%i = abort()", "'abort' has no result"},
      {"exit(%p)", "argument 1 of 'exit' must be i32, not ptr"},
      {"print(1)", "'print' takes 2 arguments, not 1"},
      {"print(1, %p, f64 %i)", "argument 4 of 'print' must be f64, not i32"},
  });
  EXPECT_EQ(verdictOnBody("call @give()\ncurrent_exception()\n%d = call %p(%b, 1.5)"), "valid");
}

TEST(Validate, Structure) {
  expectProblemsInBodies({
      {"scope $s { scope $s {} }", "the scope is defined twice"},
      {"scope $s {}\nscope $s {}", "the scope is defined twice"},
      {"scope { cleanup !c { scope { cleanup !c {} } } }", "the cleanup is defined twice"},
      {"label ^a\nlabel ^a", "the label is defined twice"},
      {"scope $s {}\nlive &v in $s", "the owner must be a scope that encloses the statement"},
      {"scope { cleanup { live &v } }", "the owner must not be outside the cleanup body"},
      {"scope { loop { cleanup {} } }", "a loop lies between the statement and its owner"},
      {"cancel !c", "the function has no such cleanup"},
      {"return sparing !c", "the function has no such cleanup"},
      {"try {} catch %p {} catch E %p {}", "a handler that catches everything comes last"},
      {"choose return-elision", "choose needs at least one option"},
  });
  EXPECT_EQ(
      verdictOnBody("cancel !c\nloop { scope $s { scope { wall { cleanup !c in $s {} } } } }"),
      "valid");
}

TEST(Validate, JumpsIntoBlocks) {
  for (const char* open : {"scope { label ^a }", "if %b {} else { label ^a }", "loop { label ^a }"})
    EXPECT_EQ(verdictOnBody(std::string("goto ^a\n") + open), "valid");
  for (std::string sealed : {"try { label ^a }", "try {} catch %p { label ^a }",
                             "wall { label ^a }", "scope { cleanup { label ^a } }",
                             "choose return-elision { label ^a }", "unordered { label ^a }"}) {
    EXPECT_THAT(verdictOnBody("goto ^a\n" + sealed), HasSubstr("a goto must not enter"));
    EXPECT_THAT(verdictOnBody(sealed + "\nwall { goto ^a }"), HasSubstr("a goto must not enter"));
  }
}

TEST(Validate, JumpsOutOfBlocks) {
  expectProblemsInBodies({
      {"goto ^a", "the function has no such label"},
      {"label ^a\nscope { cleanup { wall { goto ^a } } }", "a goto must not leave a cleanup body"},
      {"scope { cleanup { if %b { return } } }", "a return must not leave a cleanup body"},
      {"unordered { goto ^a } and { label ^a }", "a goto must not enter"},
      {"unordered {\nunordered { goto ^a }\nlabel ^a\n}", "must leave the whole nest"},
      {"unordered {\nwall { unordered { scope { goto ^a } } }\nlabel ^a\n}", "the whole nest"},
  });
  for (const char* statements :
       {"try { wall { goto ^a } } catch %p { goto ^a }\nlabel ^a",
        "scope { cleanup {\nloop { goto ^a }\nlabel ^a\n} }",
        "unordered { unordered { goto ^a } }\nlabel ^a",
        "unordered { unordered {\ngoto ^a\nlabel ^a\n} }",
        "unordered { scope {\nunordered { goto ^a }\nlabel ^a\n} }",
        "scope { unordered { cleanup {\nunordered { goto ^a }\nlabel ^a\n} } }"})
    EXPECT_EQ(verdictOnBody(statements), "valid");
}

// The rest cannot be written as text.

Program sample() {
  return text::parse(R"(core 1
                  shape S size 8 { 0: ptr table @g }
                  global @g size 8 { 0: @g }
                  type E shape S info @g
                  entry @f(%i: i32) {}
                  stub @s(pointer(S)))",
                     "t.core");
}

std::string messageOf(const Program& program) {
  return validate(program).value_or(Problem{"valid"}).message;
}

TEST(Validate, DeclarationsThatOnlyCodeCanMake) {
  Program program;
  auto cell = [&]() -> Cell& { return program.shapes[ShapeId{0}].cells[0]; };
  auto global = [&]() -> Global& { return program.globals[GlobalId{0}]; };
  auto type = [&]() -> ExceptionType& { return program.types[TypeId{0}]; };
  auto stub = [&]() -> Function& { return program.functions[FunctionId{1}]; };
  const std::pair<std::function<void()>, std::string> cases[] = {
      {[&] { cell().table = {}; }, "a table cell must point to a global or a function"},
      {[&] { cell().table = GlobalId{9}; }, "there is no global 9"},
      {[&] { cell().fill = Fill::Null; }, "only a table cell has a table"},
      {[&] { global().relocations[0].target = SlotId{0}; }, "a relocation must point to"},
      {[&] { global().shape = ShapeId{9}; }, "there is no shape 9"},
      {[&] { global().callee = CalleeId{9}; }, "there is no callee 9"},
      {[&] { type().typeInfo = GlobalId{9}; }, "there is no global 9"},
      {[&] { type().shape = ShapeId{9}; }, "there is no shape 9"},
      {[&] { type().matches[0].handler = TypeId{9}; }, "there is no type 9"},
      {[&] { stub().parameterCount = 9; }, "more parameters than registers"},
      {[&] { stub().result = Type::I32; }, "the signature does not match function 's'"},
      {[&] { stub().slots.add({}); }, "a stub has no statements, no slots"},
      {[&] { stub().stub->callee = CalleeId{9}; }, "there is no callee 9"},
      {[&] { stub().stub->signature.parameters[0].shape = ShapeId{9}; }, "there is no shape 9"},
      {[&] { stub().forwarder = {FunctionId{9}}; }, "there is no function 9"},
      {[&] { program.entries[0].arguments.clear(); }, "needs one callee for each parameter"},
      {[&] { program.entries[0].arguments[0] = CalleeId{9}; }, "there is no callee 9"},
      {[&] { program.entries[0].function = FunctionId{9}; }, "there is no function 9"},
      {[&] { program.startup = FunctionId{9}; }, "there is no function 9"}};
  for (const auto& [damage, message] : cases) {
    program = sample();
    damage();
    EXPECT_THAT(messageOf(program), HasSubstr(message));
  }
}

TEST(Validate, StatementsThatOnlyCodeCanMake) {
  Register integer{0};
  Operand shifted = integer;
  shifted.value = 1;
  Operand numbered;
  numbered.id = 1;
  Statement deep{Loop{}};
  for (uint32_t depth = 0; depth < maxNesting; ++depth) {
    Block body;
    body.push_back(std::move(deep));
    deep = {Loop{std::move(body)}};
  }
  const std::pair<Statement, std::string> cases[] = {
      {{Load{Register{9}, {}}}, "there is no register 9"},
      {{Load{integer, SlotId{9}}}, "there is no slot 9"},
      {{Load{integer, shifted}}, "a register takes no offset"},
      {{Load{integer, numbered}}, "a constant has no id"},
      {{Call{{}, FunctionId{9}, {}}}, "there is no function 9"},
      {{Call{{}, {}, {GlobalId{9}}}}, "there is no global 9"},
      {{Call{Register{9}, {}, {}}}, "there is no register 9"},
      {{Live{SlotId{9}, {}}}, "there is no slot 9"},
      {{Throw{TypeId{9}, {}, {}}}, "there is no type 9"},
      {{Try{{}, {{TypeId{9}, integer, {}}}}}, "there is no type 9"},
      {{Compute{integer, Operation::Copy, Type::I32, {}, integer}}, "'copy' takes one operand"},
      {{Perform{{}, Primitive::Print, {{}, {}, {}}}}, "pairs of a constant type and a value"},
      {{Perform{{}, Primitive::Print, {{}, {}, constant(99), {}}}}, "pairs of a constant type"},
      {{Goto{LabelId{~0U}}}, "the number of a label is at most 1048575, not 4294967295"},
      {deep, "blocks nest more than 1000 deep"}};
  for (const auto& [statement, message] : cases) {
    Program program = sample();
    program.functions[FunctionId{0}].body = {statement};
    EXPECT_THAT(messageOf(program), HasSubstr(message));
  }
}

TEST(Validate, SaysWhereTheProblemIs) {
  Program program = sample();
  FunctionId added = program.functions.add(
      {.symbol = "h", .body = {{Goto{LabelId{0}}, {7, 3}}, {Rethrow{}, {8, 1}}}});
  std::optional<Problem> problem = validate(program);
  ASSERT_TRUE(problem);
  EXPECT_EQ(problem->function, added);
  EXPECT_EQ(problem->location, (Location{7, 3}));
}

} // namespace
} // namespace unwindle::core
