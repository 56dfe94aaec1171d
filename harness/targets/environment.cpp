#include "harness/targets/environment.h"

#include "lowering/convention/convention.h"
#include "oracle/core/walk.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace unwindle::targets {

using namespace core;
using convention::Convention;
using convention::Passing;
using plan::absent;

namespace {

template <class Id> uint32_t indexOrAbsent(std::optional<Id> id) {
  return id ? indexOf(*id) : absent;
}

} // namespace

bool canEnter(const Signature& signature, const Program& program) {
  Convention convention = convention::conventionOf(signature, program);
  return convention.stackSize <= plan::stackArgumentLimit && convention.stackAlignment <= 16;
}

template <class Row>
plan::List<Row> Environment::append(std::string& bytes, const std::vector<Row>& rows) {
  bytes.resize(llvm::alignTo(bytes.size(), alignof(Row)));
  plan::List<Row> list{static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(rows.size())};
  bytes.append(reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row));
  return list;
}

Environment::Environment(const Program& program)
    : program(program), description(sizeof header, '\0') {
  describeShapes();
  describeStubs();
  describeRest();
}

uint32_t Environment::addressOf(Operand symbol) {
  tables.addresses.push_back(symbol);
  return tables.addresses.size() - 1;
}

plan::Signature Environment::describe(const Signature& signature) {
  auto describeParameter = [&](const Parameter& param, const Passing& passing) {
    return plan::Parameter{param.kind,
                           param.type,
                           param.mask,
                           indexOrAbsent(param.shape),
                           param.function ? addressOf(*param.function) : absent,
                           param.nullable,
                           param.writable,
                           passing.isDirect,
                           {passing.places[0], passing.places[1]},
                           param.skew,
                           param.promiseOffset,
                           param.elements};
  };
  Convention convention = convention::conventionOf(signature, program);
  std::vector<plan::Parameter> params;
  for (auto [param, passing] : llvm::zip(signature.parameters, convention.parameters))
    params.push_back(describeParameter(param, passing));
  return {append(description, params), describeParameter(signature.result, convention.result),
          convention.stackSize, convention.resultAddress};
}

void Environment::describeShapes() {
  std::vector<plan::Shape> shapes;
  for (const Shape& shape : program.shapes) {
    std::vector<plan::Cell> cells;
    cells.reserve(shape.cells.size());
    for (const Cell& cell : shape.cells)
      cells.push_back({cell.offset, cell.type, cell.fill, cell.mask,
                       cell.fill == Fill::Table ? addressOf(cell.table) : absent, cell.isHandle});
    shapes.push_back({shape.size, shape.alignment, shape.movable, append(description, cells)});
  }
  header.shapes = append(description, shapes);
}

void Environment::describeStubs() {
  std::vector<plan::Stub> described;
  header.driver = absent;
  for (FunctionId id : program.functions.ids()) {
    const Function& function = program.functions[id];
    bool deletes = function.forwarder && function.forwarder->deletes;
    if (const std::optional<Stub>& stub =
            deletes ? program.functions[function.forwarder->target].stub : function.stub) {
      if (id == program.driver)
        header.driver = described.size();
      tables.stubs.push_back(id);
      described.push_back({stub->callee, describe(stub->signature), stub->mayThrow, stub->mayReturn,
                           stub->mayRaise, deletes, stub->isOfHeap(), stub->variant});
    }
  }
  header.stubs = append(description, described);
}

void Environment::describeRest() {
  std::vector<uint64_t> keyHashes;
  for (const Callee& callee : program.callees)
    keyHashes.push_back(hashText(callee.key.c_str()));
  header.keyHashes = append(description, keyHashes);

  std::vector<plan::ExceptionType> types;
  for (const ExceptionType& type : program.types)
    types.push_back({hashText(type.mangledName.c_str()),
                     type.environmentThrows ? addressOf(type.typeInfo) : absent,
                     indexOf(type.shape), type.code.has_value(), type.code.value_or(0)});
  header.types = append(description, types);

  std::vector<plan::Global> globals;
  for (GlobalId id : program.globals.ids())
    if (const Global& global = program.globals[id]; global.shape)
      globals.push_back(
          {addressOf(id), indexOf(*global.shape), indexOrAbsent(global.callee), indexOf(id)});
  header.globals = append(description, globals);

  std::vector<plan::Entry> entries;
  entries.reserve(program.entries.size());
  for (const Entry& entry : program.entries) {
    Surroundings surroundings = surroundingsOf(program, entry);
    std::vector<plan::Global> reached;
    reached.reserve(surroundings.globals.size());
    for (GlobalId id : surroundings.globals)
      reached.push_back(*std::ranges::find(globals, indexOf(id), &plan::Global::id));
    entries.push_back({entry.isMain ? absent : addressOf(entry.function), describe(entry.signature),
                       append(description, entry.arguments), entry.isMain,
                       append(description, reached), surroundings.hasHiddenState});
  }
  header.entries = append(description, entries);
  header.allocator = indexOrAbsent(program.allocator);
  header.allocationFailure = indexOrAbsent(program.allocationFailure);
  header.repeater = indexOrAbsent(program.repeater);
  header.showsMemory = program.showsMemory;
  header.isMicrosoft = hasMicrosoftAbi(program.platform);
  header.capturesOutput =
      performs(program, Primitive::Print) || performs(program, Primitive::Write);
  header.expectsFaults = header.isMicrosoft && performs(program, Primitive::HardwareFault);
  header.needsFreshProcess = program.needsFreshProcess;
}

std::string Environment::plan(const std::vector<NativeRun>& runs, bool alone,
                              uint64_t stamp) const {
  std::string bytes = description;
  std::vector<plan::Run> described;
  described.reserve(runs.size());
  for (const auto& [entry, path] : runs)
    described.push_back({entry, path->seed, append(bytes, path->overrides)});
  plan::Header complete = header;
  complete.runs = append(bytes, described);
  complete.isolatesPaths = alone;
  complete.stamp = stamp;
  std::memcpy(bytes.data(), &complete, sizeof complete);
  return bytes;
}

} // namespace unwindle::targets
