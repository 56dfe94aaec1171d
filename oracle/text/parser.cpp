// Reads a file in three passes, so that anything may be used before it is defined: the names of the
// declarations, the declarations, and then the bodies, which body_parser.cpp reads.

#include "oracle/text/parser.h"

#include "oracle/core/validate.h"
#include "oracle/text/body_parser.h"

namespace unwindle::core::text {
namespace {

using Kind = Token::Kind;

/// Stops at the end of the line if no block starts on it.
bool skipToBlock(TokenReader& reader) {
  while (!reader.at(Kind::EndOfLine) && !reader.peek().is("{"))
    reader.next();
  return !reader.at(Kind::EndOfLine);
}

bool lineHasBlock(TokenReader reader) { return skipToBlock(reader); }

class ProgramParser {
public:
  ProgramParser(TokenReader reader, Locate locate) : reader(reader), locate(locate) {}

  Program parseAll() {
    declareNames();
    for (reader.skipEmptyLines(); !reader.at(Kind::EndOfFile); reader.skipEmptyLines()) {
      readDeclaration();
      reader.expect(Kind::EndOfLine, "the end of the line");
    }
    for (const PendingBody& body : bodies)
      parseBody(body, names, locate, program);
    return std::move(program);
  }

  /// Where a problem is in the text. Statements must have been located there.
  Location positionOf(const Problem& problem) const {
    return problem.location != Location{} ? problem.location : positions.at(problem.declaration);
  }

private:
  // Names

  void declareNames() {
    for (TokenReader ahead = reader; !ahead.at(Kind::EndOfFile); ahead.next()) {
      declareName(ahead);
      while (skipToBlock(ahead))
        ahead.skipBlock();
    }
  }

  /// Adds a row that has only its name.
  void declareName(TokenReader line) {
    if (line.accept("callee")) {
      declareCallee(line.readName("a key"));
    } else if (line.accept("shape")) {
      const Token& name = line.readName("a name");
      shapes.declare(line, name, program.shapes.add({name.text}));
    } else if (line.accept("type")) {
      const Token& name = line.readName("a name");
      names.types.declare(line, name, program.types.add({name.text}));
    } else if (line.accept("global")) {
      const Token& name = line.expect(Kind::Symbol, "a symbol, such as '@g'");
      names.symbols.declare(line, name, program.globals.add({name.text, name.text}));
    } else if (line.accept("stub") || line.accept("function") ||
               (lineHasBlock(line) && line.accept("entry"))) {
      const Token& name = line.expect(Kind::Symbol, "a symbol, such as '@f'");
      names.symbols.declare(line, name, program.functions.add({name.text}));
    }
  }

  void declareCallee(const Token& key) {
    callees.declare(reader, key, program.callees.add({key.text, key.text}));
  }

  /// A key that has no declaration declares itself.
  CalleeId useCallee(const Token& key) {
    if (!callees.contains(key) && key.ordinal == 1)
      declareCallee(key);
    return callees.find(reader, key);
  }

  CalleeId readCallee() { return useCallee(reader.readName("the key of a callee")); }

  template <class Id> Id readSymbol(std::string_view what) {
    const Token& name = reader.peek();
    Operand address = names.readAddress(reader);
    if (address != Operand(Id{address.id}))
      reader.fail(name, fmt::format("expected {}, found {}", what, show(name)));
    return Id{address.id};
  }

  FunctionId readFunctionName() { return readSymbol<FunctionId>("a function"); }
  GlobalId readGlobalName() { return readSymbol<GlobalId>("a global"); }

  // Attributes

  Attribute flag(std::string_view keyword, bool& field, bool value = true) {
    return {keyword, [&field, value] { field = value; }};
  }

  Attribute number(std::string_view keyword, Type type, auto& field) {
    return {keyword, [this, type, &field] { field = reader.readInteger(type); }};
  }

  Attribute string(std::string_view keyword, std::string& field) {
    return {keyword, [this, &field] { field = reader.readString(); }};
  }

  Attribute provider(Provider& field) {
    return {"provider", [this, &field] { field = reader.readOneOf<Provider>("a provider"); }};
  }

  Attribute forwarder(std::optional<Forwarder>& field) {
    return {"forwards", [this, &field] {
              reader.expect("(");
              field = {readFunctionName()};
              reader.readAttributes({number("offset", Type::I64, field->offset),
                                     number("virtual", Type::I64, field->virtualOffset),
                                     flag("deletes", field->deletes)});
              reader.expect(")");
            }};
  }

  // Declarations

  void readDeclaration() {
    static constexpr std::pair<std::string_view, void (ProgramParser::*)()> declarations[] = {
        {"callee", &ProgramParser::readCalleeDeclaration},
        {"shape", &ProgramParser::readShape},
        {"global", &ProgramParser::readGlobal},
        {"type", &ProgramParser::readType},
        {"stub", &ProgramParser::readStub},
        {"function", &ProgramParser::readFunction},
        {"entry", &ProgramParser::readEntry},
        {"platform", &ProgramParser::readPlatform},
        {"startup", &ProgramParser::readStartup},
        {"driver", &ProgramParser::readDriver},
        {"shows-memory", &ProgramParser::readShowsMemory},
        {"allocator", &ProgramParser::readAllocator},
        {"repeater", &ProgramParser::readRepeater},
        {"fresh-process", &ProgramParser::readFreshProcess}};
    start = &reader.peek();
    for (auto [keyword, read] : declarations)
      if (reader.accept(keyword))
        return (this->*read)();
    reader.failExpecting("a declaration");
  }

  template <class Id> Id locateHere(Declaration::Kind kind, Id id) {
    positions[{kind, indexOf(id)}] = start->position;
    return id;
  }

  void acceptLines(llvm::function_ref<void()> readLine) {
    if (reader.peek().is("{"))
      reader.readLines(readLine);
  }

  uint32_t readOffsetAndColon() {
    uint32_t offset = reader.readInteger(Type::U32);
    reader.expect(":");
    return offset;
  }

  void readCalleeDeclaration() {
    CalleeId id = readCallee();
    reader.readAttributes({string("name", program.callees[id].name)});
  }

  void readShape() {
    Shape& shape = program.shapes[locateHere(Declaration::Kind::Shape, shapes.read(reader))];
    reader.readAttributes({number("size", Type::U32, shape.size),
                           number("align", Type::U32, shape.alignment),
                           flag("movable", shape.movable)});
    acceptLines([&] {
      Cell cell{readOffsetAndColon(), reader.readType()};
      cell.fill = reader.acceptOneOf<Fill>().value_or(Fill::Decided);
      if (cell.fill == Fill::Table)
        cell.table = names.readAddress(reader);
      reader.readAttributes({number("mask", Type::U64, cell.mask), flag("handle", cell.isHandle),
                             flag("const", cell.isConstant)});
      shape.cells.push_back(cell);
    });
  }

  void readGlobal() {
    Global& global = program.globals[locateHere(Declaration::Kind::Global, readGlobalName())];
    std::optional<uint32_t> size;
    reader.readAttributes({number("size", Type::U32, size),
                           number("align", Type::U32, global.alignment),
                           flag("readonly", global.readOnly),
                           flag("const", global.isConstant),
                           string("name", global.name),
                           provider(global.provider),
                           {"shape", [&] { global.shape = shapes.read(reader); }},
                           {"callee", [&] { global.callee = readCallee(); }},
                           string("bytes", global.bytes)});
    global.size = size.value_or(global.bytes.size());
    acceptLines(
        [&] { global.relocations.push_back({readOffsetAndColon(), names.readAddress(reader)}); });
  }

  void readType() {
    TypeId id = locateHere(Declaration::Kind::Type, names.types.read(reader));
    ExceptionType& type = program.types[id];
    std::optional<ShapeId> shape;
    std::optional<GlobalId> typeInfo;
    reader.readAttributes({flag("thrown", type.environmentThrows),
                           flag("pointer", type.isPointer),
                           {"shape", [&] { shape = shapes.read(reader); }},
                           {"info", [&] { typeInfo = readGlobalName(); }},
                           number("code", Type::U32, type.code),
                           {"copy", [&] { type.copy = readFunctionName(); }},
                           string("mangled", type.mangledName)});
    type.shape = shape ? *shape : addBlankShape(type);
    type.typeInfo = typeInfo ? *typeInfo : addTypeInfo(type);
    if (!reader.peek().is("{") && !type.code)
      type.matches = {{id}};
    acceptLines([&] {
      Match match{names.types.read(reader)};
      reader.readAttributes({number("offset", Type::I64, match.offset),
                             number("virtual", Type::I64, match.virtualOffset)});
      type.matches.push_back(match);
    });
  }

  ShapeId addBlankShape(const ExceptionType& type) {
    uint32_t size = type.isPointer ? sizeOf(Type::Ptr) : 1;
    Shape shape{.name = type.name, .size = size, .alignment = size};
    if (type.isPointer)
      shape.cells.push_back({.type = Type::Ptr, .fill = Fill::Null});
    return locateHere(Declaration::Kind::Shape, program.shapes.add(std::move(shape)));
  }

  GlobalId addTypeInfo(const ExceptionType& type) {
    std::string symbol = "typeinfo." + type.name;
    return locateHere(Declaration::Kind::Global,
                      program.globals.add({.symbol = symbol,
                                           .name = symbol,
                                           .provider = Provider::Environment,
                                           .size = 2 * sizeOf(Type::Ptr),
                                           .alignment = sizeOf(Type::Ptr),
                                           .readOnly = true}));
  }

  void readStartup() {
    if (program.startup)
      reader.fail(*start, "'startup' is given twice");
    locateHere(Declaration::Kind::Startup, 0);
    program.startup = readFunctionName();
  }

  void readDriver() {
    locateHere(Declaration::Kind::Driver, 0);
    program.driver = readFunctionName();
  }

  void readPlatform() { program.platform = reader.readOneOf<Platform>("a platform"); }

  void readFreshProcess() { program.needsFreshProcess = true; }
  void readShowsMemory() { program.showsMemory = true; }

  void readAllocator() {
    locateHere(Declaration::Kind::Allocator, 0);
    reader.expect("callee");
    program.allocator = readCallee();
    reader.readAttributes(
        {{"throws", [&] { program.allocationFailure = names.types.read(reader); }}});
  }

  void readRepeater() {
    reader.expect("callee");
    program.repeater = readCallee();
  }

  // Functions

  Parameter readParameter(Attributes attributes = {}) {
    Parameter param;
    if (std::optional<Type> type = reader.acceptOneOf<Type>()) {
      param = {ParameterKind::Scalar, *type};
    } else {
      param.kind = reader.readOneOf<ParameterKind>("a type or a kind of port");
      attributes.push_back({"type", [&] { param.type = reader.readType(); }});
    }
    if (reader.accept("(")) {
      param.shape = shapes.read(reader);
      reader.expect(")");
    }
    attributes.push_back(number("mask", Type::U64, param.mask));
    attributes.push_back(flag("nullable", param.nullable));
    attributes.push_back(flag("writable", param.writable));
    attributes.push_back(flag("this", param.isThis));
    attributes.push_back(flag("in-memory", param.inMemory));
    attributes.push_back(number("skew", Type::U32, param.skew));
    attributes.push_back(flag("any", param.isAnyValue));
    attributes.push_back(number("elements", Type::U32, param.elements));
    attributes.push_back(flag("aliased", param.mayRepeatArgument));
    attributes.push_back(number("promise", Type::U32, param.promiseOffset));
    attributes.push_back({"supplies", [&] { param.function = readFunctionName(); }});
    reader.acceptAttributes(attributes);
    return param;
  }

  /// Null if the parameter has no name.
  const Token* acceptParameterName() {
    if (!reader.at(Kind::Register))
      return nullptr;
    const Token& name = reader.next();
    reader.expect(":");
    return &name;
  }

  Function& define(FunctionId id, const FunctionType& type) {
    Function& function = program.functions[locateHere(Declaration::Kind::Function, id)];
    for (Type parameter : type.parameters)
      function.registers.add(parameter);
    function.parameterCount = type.parameters.size();
    function.result = type.result;
    return function;
  }

  void deferBody(FunctionId id, std::vector<const Token*> parameters) {
    bodies.push_back({id, reader, std::move(parameters)});
    reader.skipBlock();
  }

  void readStub() {
    FunctionId id = readFunctionName();
    Stub stub{};
    reader.readList([&] { stub.signature.parameters.push_back(readParameter()); });
    if (reader.accept("->"))
      stub.signature.result = readParameter();
    Function& function = define(id, typeOf(stub.signature));
    function.provider = Provider::Environment;
    std::optional<CalleeId> callee;
    reader.readAttributes({flag("throws", stub.mayThrow),
                           flag("raises", stub.mayRaise),
                           flag("noreturn", stub.mayReturn, false),
                           number("variant", Type::U32, stub.variant),
                           flag("asynchronous", function.asynchronous),
                           {"callee", [&] { callee = readCallee(); }},
                           provider(function.provider),
                           forwarder(function.forwarder)});
    stub.callee = callee ? *callee : useCallee({Kind::String, function.symbol});
    function.stub = std::move(stub);
  }

  void readFunction() {
    FunctionId id = readFunctionName();
    FunctionType type;
    std::vector<const Token*> parameters;
    reader.readList([&] {
      parameters.push_back(acceptParameterName());
      type.parameters.push_back(reader.readType());
    });
    if (reader.accept("->"))
      type.result = reader.readType();
    Function& function = define(id, type);
    reader.readAttributes({provider(function.provider), forwarder(function.forwarder),
                           flag("asynchronous", function.asynchronous),
                           flag("resumable", function.resumable)});
    deferBody(id, std::move(parameters));
  }

  /// Gives the names of the function's parameters.
  std::vector<const Token*> readEntrySignature(Entry& entry) {
    std::vector<const Token*> parameters;
    reader.readList([&] {
      parameters.push_back(acceptParameterName());
      std::optional<CalleeId> callee;
      entry.signature.parameters.push_back(
          readParameter({{"callee", [&] { callee = readCallee(); }}}));
      entry.arguments.push_back(
          callee ? *callee : useCallee({Kind::String, defaultArgumentKey(entry.arguments.size())}));
    });
    if (reader.accept("->")) {
      const Token* hidden = acceptParameterName();
      entry.signature.result = readParameter();
      if (entry.signature.result.kind == ParameterKind::Object)
        parameters.insert(parameters.begin(), hidden);
      else if (hidden != nullptr)
        reader.fail(*hidden, "only an object result has a register");
    }
    return parameters;
  }

  void readEntry() {
    locateHere(Declaration::Kind::Entry, program.entries.size());
    Entry entry{.function = readFunctionName()};
    Function& function = program.functions[entry.function];
    entry.name = function.symbol;
    std::vector<const Token*> parameters = readEntrySignature(entry);
    Attributes attributes = {string("name", entry.name),
                             flag("main", entry.isMain),
                             {"at", [&] { entry.location = reader.readLocation(); }}};
    bool hasBody = lineHasBlock(reader);
    if (hasBody) {
      attributes.push_back(provider(function.provider));
      attributes.push_back(forwarder(function.forwarder));
      attributes.push_back(flag("asynchronous", function.asynchronous));
      attributes.push_back(flag("resumable", function.resumable));
    }
    reader.readAttributes(attributes);
    if (hasBody) {
      define(entry.function, typeOf(entry.signature));
      deferBody(entry.function, std::move(parameters));
    }
    if (locate == Locate::InCoreText)
      entry.location = start->position;
    program.entries.push_back(std::move(entry));
  }

  TokenReader reader;
  Locate locate;
  Program program;
  SharedNames names;
  NameTable<ShapeId> shapes{"shape"};
  NameTable<CalleeId> callees{"callee"};
  std::vector<PendingBody> bodies;
  const Token* start = nullptr; ///< Of the declaration that is being read.
  std::map<Declaration, Location> positions;
};

} // namespace

Program parse(std::string_view text, std::string_view fileName) {
  using namespace text;
  std::vector<Token> tokens = tokenize(text, fileName);
  TokenReader reader(tokens, fileName);
  Program program = ProgramParser(reader, Locate::AsWritten).parseAll();
  if (!validate(program))
    return program;
  // A statement's own location is in the C++ source, if it has one. The writer needs its place
  // here.
  ProgramParser locating(reader, Locate::InCoreText);
  Problem problem = *validate(locating.parseAll());
  refuse(fileName, locating.positionOf(problem), problem.message);
}

} // namespace unwindle::core::text
