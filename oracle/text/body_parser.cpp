#include "oracle/text/body_parser.h"

#include "oracle/core/primitives.h"
#include "oracle/core/validate.h"
#include "oracle/text/local_names.h"

namespace unwindle::core::text {
namespace {

using Kind = Token::Kind;
using Node = decltype(Statement::node);

Value acceptOffset(TokenReader& reader) {
  bool isSigned = reader.at(Kind::Number) && reader.peek().text.find_first_of("+-") == 0;
  return isSigned ? reader.readInteger(Type::I64) : 0;
}

class BodyParser {
public:
  BodyParser(const PendingBody& body, const SharedNames& names, Locate locate, Program& program)
      : reader(body.reader), names(names), locate(locate), program(program),
        function(program.functions[body.function]), locals(reader, body.parameters, function) {}

  void parseAll() { function.body = readBlock(); }

private:
  Block readBlock() {
    if (depth > maxNesting)
      reader.fail(reader.peek(), fmt::format("blocks nest more than {} deep", maxNesting));
    ++depth;
    Location statement = location;
    Block block;
    reader.readLines([&] {
      if (reader.accept("slot"))
        readSlot();
      else if (reader.accept("register"))
        readAssigned();
      else
        block.push_back(readStatement());
    });
    location = statement;
    --depth;
    return block;
  }

  Statement readStatement() {
    const Token& first = reader.peek();
    location = {};
    Node node = readNode();
    return {std::move(node), locate == Locate::AsWritten ? location : first.position};
  }

  /// Ends the first line of every statement, up to its brace.
  void readSuffix(Attributes attributes = {}) {
    attributes.push_back({"at", [&] { location = reader.readLocation(); }});
    reader.readAttributes(attributes);
  }

  Node withSuffix(Node node) {
    readSuffix();
    return node;
  }

  Block readSuffixAndBlock() {
    readSuffix();
    return readBlock();
  }

  Node readNode() {
    static constexpr std::pair<std::string_view, Node (BodyParser::*)()> statements[] = {
        {"store", &BodyParser::readStore},     {"scope", &BodyParser::readScope},
        {"live", &BodyParser::readLive},       {"cleanup", &BodyParser::readCleanup},
        {"cancel", &BodyParser::readCancel},   {"if", &BodyParser::readIf},
        {"loop", &BodyParser::readLoop},       {"label", &BodyParser::readLabel},
        {"goto", &BodyParser::readGoto},       {"return", &BodyParser::readReturn},
        {"try", &BodyParser::readTry},         {"throw", &BodyParser::readThrow},
        {"rethrow", &BodyParser::readRethrow}, {"wall", &BodyParser::readWall},
        {"choose", &BodyParser::readChoose},   {"unordered", &BodyParser::readUnordered},
        {"guarded", &BodyParser::readGuarded}, {"rely", &BodyParser::readRely},
        {"stop", &BodyParser::readStop}};
    for (auto [keyword, read] : statements)
      if (reader.accept(keyword))
        return (this->*read)();
    return readData();
  }

  // Names and operands

  void readSlot() {
    Slot& slot = function.slots[readSlotName()];
    reader.readAttributes({{"size", [&] { slot.size = reader.readInteger(Type::U32); }},
                           {"align", [&] { slot.alignment = reader.readInteger(Type::U32); }}});
  }

  SlotId readSlotName() {
    return locals.slots.find(reader, reader.expect(Kind::Slot, "a slot, such as '&v'"));
  }

  Register readRegister() {
    return Register{
        locals.registers.idOf(reader.expect(Kind::Register, "a register, such as '%x'"))};
  }

  /// LocalNames has taken note of the type already.
  Register readAssigned() {
    Register assigned = readRegister();
    if (reader.accept(":"))
      reader.readType();
    return assigned;
  }

  ScopeId readScopeName() {
    return ScopeId{locals.scopes.idOf(reader.expect(Kind::Scope, "a scope, such as '$outer'"))};
  }

  CleanupId readCleanupName() {
    return CleanupId{locals.cleanups.idOf(reader.expect(Kind::Cleanup, "a cleanup, such as '!c'"))};
  }

  LabelId readLabelName() {
    return LabelId{locals.labels.idOf(reader.expect(Kind::Label, "a label, such as '^done'"))};
  }

  Operand readOperand(std::optional<Type> type) {
    if (reader.at(Kind::Register))
      return readRegister();
    if (reader.at(Kind::Symbol))
      return names.readAddress(reader);
    if (!reader.at(Kind::Slot))
      return constant(reader.readConstant(type));
    SlotId slot = readSlotName();
    return {slot, acceptOffset(reader)};
  }

  std::vector<Operand> readArguments(const std::vector<Type>& parameters, bool variadic) {
    std::vector<Operand> arguments;
    reader.readList([&] {
      std::optional<Type> type;
      if (arguments.size() < parameters.size()) {
        type = parameters[arguments.size()];
      } else if (variadic) {
        type = reader.readType();
        arguments.push_back(constant(static_cast<Value>(*type)));
      }
      arguments.push_back(readOperand(type));
    });
    return arguments;
  }

  // Data

  Node readData() {
    std::optional<Register> result;
    if (reader.at(Kind::Register)) {
      result = readAssigned();
      reader.expect("=");
    }
    if (reader.accept("call"))
      return withSuffix(readCall(result));
    if (std::optional<Primitive> primitive = reader.acceptOneOf<Primitive>()) {
      const PrimitiveInfo& info = describe(*primitive);
      return withSuffix(Perform{result, *primitive, readArguments(info.parameters, info.variadic)});
    }
    if (!result)
      reader.failExpecting("a statement");
    if (reader.accept("load"))
      return withSuffix(Load{*result, readOperand(Type::Ptr)});
    return withSuffix(readCompute(*result));
  }

  Call readCall(std::optional<Register> result) {
    Operand callee = readOperand(Type::Ptr);
    FunctionType type;
    if (callee.kind == Operand::Kind::Function)
      type = typeOf(program.functions[FunctionId{callee.id}]);
    return {result, callee, readArguments(type.parameters, false)};
  }

  Compute readCompute(Register result) {
    auto operation = reader.readOneOf<Operation>("'load', 'call', a primitive or an operation");
    std::optional<Type> type = reader.acceptOneOf<Type>();
    if (!type)
      type = impliedType(operation, function.registers[result]);
    if (!type && reader.at(Kind::Register))
      type = function.registers[Register{locals.registers.idOf(reader.peek())}];
    if (!type)
      type = reader.readOneOf<Type>("the type of the operand");
    Compute compute{result, operation, *type, readOperand(type)};
    if (!isUnary(operation)) {
      reader.expect(",");
      compute.right = readOperand(rightType(operation, *type));
    }
    return compute;
  }

  Node readStore() {
    Type type = reader.readType();
    Operand address = readOperand(Type::Ptr);
    reader.expect(",");
    return withSuffix(Store{type, address, readOperand(type)});
  }

  // Scopes and cleanups

  Node readScope() {
    ScopeId id = reader.at(Kind::Scope) ? readScopeName() : ScopeId{locals.scopes.fresh()};
    std::optional<ScopeId> outer = std::exchange(innermost, id);
    Block body = readSuffixAndBlock();
    innermost = outer;
    return Scope{id, std::move(body)};
  }

  ScopeId readOwnerAndSuffix(Attributes attributes = {}) {
    const Token& start = reader.peek();
    std::optional<ScopeId> owner = innermost;
    attributes.push_back({"in", [&] { owner = readScopeName(); }});
    readSuffix(std::move(attributes));
    if (!owner)
      reader.fail(start, "there is no scope around this statement to own it");
    return *owner;
  }

  Node readLive() { return Live{readSlotName(), readOwnerAndSuffix()}; }

  Node readCleanup() {
    Cleanup cleanup{.runsOn = RunsOn::All, .rule = Rule::ScopeExit};
    cleanup.id = reader.at(Kind::Cleanup) ? readCleanupName() : CleanupId{locals.cleanups.fresh()};
    cleanup.owner = readOwnerAndSuffix(
        {{"on", [&] { cleanup.runsOn = reader.readOneOf<RunsOn>("a kind of exit"); }},
         {"rule", [&] { cleanup.rule = reader.readOneOf<Rule>("a rule"); }},
         {"for", [&] { cleanup.object = reader.readString(); }}});
    cleanup.body = readBlock();
    return cleanup;
  }

  Node readCancel() { return withSuffix(Cancel{readCleanupName()}); }

  // Control

  Node readIf() {
    If branch{readOperand(Type::Bool), readSuffixAndBlock()};
    if (reader.acceptContinuation("else"))
      branch.otherwise = readBlock();
    return branch;
  }

  Node readLoop() { return Loop{readSuffixAndBlock()}; }

  Node readLabel() { return withSuffix(Label{readLabelName()}); }

  Node readGoto() { return withSuffix(Goto{readLabelName()}); }

  Node readReturn() {
    Return exit;
    if (!reader.atEndOfLine() && !reader.peek().is("sparing") && !reader.peek().is("at"))
      exit.value = readOperand(function.result);
    readSuffix({{"sparing", [&] { exit.spared = readCleanupName(); }}});
    return exit;
  }

  // Exceptions

  Node readTry() {
    Try attempt{readSuffixAndBlock()};
    while (reader.acceptContinuation("catch")) {
      std::optional<TypeId> type;
      if (reader.atName())
        type = names.types.read(reader);
      Handler& handler = attempt.handlers.emplace_back(Handler{type, readAssigned()});
      handler.onlyRethrown = reader.accept("rethrown");
      if (reader.accept("early")) {
        handler.early = readBlock();
        expectContinuation("then");
      }
      handler.body = readBlock();
    }
    return attempt;
  }

  void expectContinuation(std::string_view word) {
    if (!reader.acceptContinuation(word))
      reader.failExpecting(fmt::format("'{}'", word));
  }

  Node readGuarded() {
    Guarded guarded{readSuffixAndBlock()};
    expectContinuation("filter");
    guarded.verdict = readAssigned();
    guarded.filter = readBlock();
    expectContinuation("except");
    guarded.handler = readBlock();
    return guarded;
  }

  Node readThrow() {
    Throw raise{names.types.read(reader), readOperand(Type::Ptr)};
    readSuffix({{"destructor", [&] { raise.destructor = readOperand(Type::Ptr); }}});
    return raise;
  }

  Node readRethrow() { return withSuffix(Rethrow{}); }

  Node readWall() { return Wall{readSuffixAndBlock()}; }

  // Latitude

  std::vector<Block> readBlocks(std::string_view separator) {
    std::vector<Block> blocks;
    if (reader.atEndOfLine())
      return blocks;
    do
      blocks.push_back(readBlock());
    while (reader.acceptContinuation(separator));
    return blocks;
  }

  Node readChoose() {
    auto latitude = reader.readOneOf<Latitude>("a latitude");
    readSuffix();
    return Choose{latitude, readBlocks("or")};
  }

  Node readUnordered() {
    bool interleaved = false;
    readSuffix({{"interleaved", [&] { interleaved = true; }}});
    return Unordered{interleaved, readBlocks("and")};
  }

  Node readRely() { return withSuffix(Rely{reader.readOneOf<Rule>("a rule")}); }

  Node readStop() {
    auto kind = reader.readOneOf<Stop::Kind>("a kind of stop");
    return withSuffix(Stop{kind, reader.at(Kind::String) ? reader.readString() : ""});
  }

  TokenReader reader;
  const SharedNames& names;
  Locate locate;
  const Program& program;
  Function& function;
  LocalNames locals;
  std::optional<ScopeId> innermost;
  Location location; ///< Of the statement that is being read.
  uint32_t depth = 0;
};

} // namespace

Operand SharedNames::readAddress(TokenReader& reader) const {
  Operand address = symbols.find(reader, reader.expect(Kind::Symbol, "a symbol, such as '@f'"));
  address.value = acceptOffset(reader);
  return address;
}

void parseBody(const PendingBody& body, const SharedNames& names, Locate locate, Program& program) {
  BodyParser(body, names, locate, program).parseAll();
}

} // namespace unwindle::core::text
