#include "harness/linux/symbols.h"

#include "harness/linux/assembler.h"
#include "harness/linux/calling_convention.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Object/Binary.h>
#include <llvm/Object/SymbolicFile.h>

#include <set>

namespace unwindle::harness {

using namespace core;

namespace {

/// An `asm` label can make a symbol of any bytes, and it must stay one name.
std::string quoted(std::string_view symbol) {
  std::string text = "\"";
  for (char character : symbol)
    text += character == '"' || character == '\\' || character == '\n' ? '_' : character;
  return text + '"';
}

// Weak, and later on the linker's line than the case, so that the compiler's own definition wins.
std::string weakLabel(std::string_view symbol, std::string_view kind) {
  return fmt::format(".weak {0}\n.type {0}, @{1}\n{0}:\n", quoted(symbol), kind);
}

std::string placeholder(std::string_view symbol) {
  return weakLabel(symbol, "function") + "jmp unwindleMissing@PLT\n";
}

class Writer {
public:
  explicit Writer(const Program& program) : program(program) {}

  std::string write(const std::vector<FunctionId>& stubs, const std::vector<Operand>& addresses) {
    for (auto [index, id] : llvm::enumerate(stubs)) {
      defined.insert(id);
      code += weakLabel(program.functions[id].symbol, "function");
      code += fmt::format("movl ${}, %r11d\njmp unwindleStub\n", index);
    }
    for (FunctionId id : program.functions.ids())
      if (const auto& forwarder = program.functions[id].forwarder; forwarder && !forwarder->deletes)
        writeThunk(id, *forwarder);
    for (const Global& global : program.globals)
      if (global.provider == Provider::Environment)
        writeGlobal(global);
    data += ".balign 8\n.globl unwindleAddresses\nunwindleAddresses:\n";
    for (const Operand& address : addresses)
      data += ".quad " + reference(address) + "\n";
    // An inline function in one of our vtables exists only if the compiler had a use for it.
    for (FunctionId id : referenced)
      if (!defined.contains(id))
        code += placeholder(program.functions[id].symbol);
    return ".text\n" + code + ".data\n" + data;
  }

private:
  std::string reference(const Operand& target) {
    if (target.kind == Operand::Kind::Global) {
      const Global& global = program.globals[GlobalId{target.id}];
      return global.provider == Provider::Nobody
                 ? "0"
                 : fmt::format("{}+{}", quoted(global.symbol), target.value);
    }
    const Function& function = program.functions[FunctionId{target.id}];
    if (function.provider == Provider::Library)
      code += ".weak " + quoted(function.symbol) + "\n";
    else
      referenced.insert(FunctionId{target.id});
    return quoted(function.symbol);
  }

  void writeThunk(FunctionId id, const Forwarder& forwarder) {
    const std::optional<Stub>& stub = program.functions[forwarder.target].stub;
    bool hasHiddenResult = stub && stub->signature.result.kind == PortKind::Object &&
                           !conventionOf(stub->signature, program).result.isDirect;
    const char* self = hasHiddenResult ? "%rsi" : "%rdi";
    std::string target = reference(forwarder.target);
    defined.insert(id);
    code += weakLabel(program.functions[id].symbol, "function");
    code += fmt::format("addq ${}, {}\n", forwarder.offset, self);
    if (forwarder.virtualOffset != 0)
      code += fmt::format("movq ({0}), %r11\naddq {1}(%r11), {0}\n", self, forwarder.virtualOffset);
    code += fmt::format("jmp {}@PLT\n", target);
  }

  void writeGlobal(const Global& global) {
    data += fmt::format(".balign {}\n{}", global.alignment, weakLabel(global.symbol, "object"));
    uint32_t offset = 0;
    uint32_t contents = global.bytes.size();
    for (const Relocation& relocation : global.relocations)
      contents = std::max(contents, relocation.offset + 8);
    while (offset < contents) {
      auto pointer = std::ranges::find(global.relocations, offset, &Relocation::offset);
      if (pointer != global.relocations.end())
        data += ".quad " + reference(pointer->target) + "\n";
      else
        data += fmt::format(".byte {}\n", offset < global.bytes.size()
                                              ? static_cast<uint8_t>(global.bytes[offset])
                                              : 0);
      offset += pointer != global.relocations.end() ? 8 : 1;
    }
    data += fmt::format(".zero {}\n", global.size - offset);
  }

  const Program& program;
  std::string code;
  std::string data;
  std::set<FunctionId> defined;
  std::set<FunctionId> referenced;
};

} // namespace

std::string environmentObject(const Program& program, const std::vector<FunctionId>& stubs,
                              const std::vector<Operand>& addresses) {
  return assemble(Writer(program).write(stubs, addresses));
}

std::string placeholderObject(const std::vector<std::string>& symbols) {
  std::string text = ".text\n";
  for (const std::string& symbol : symbols)
    text += placeholder(symbol);
  return assemble(text);
}

std::vector<std::string> undefinedSymbols(const std::string& objectPath) {
  llvm::LLVMContext forBitcode;
  auto binary = llvm::expectedToOptional(llvm::object::createBinary(objectPath, &forBitcode));
  const auto* file =
      binary ? llvm::dyn_cast<llvm::object::SymbolicFile>(binary->getBinary()) : nullptr;
  std::vector<std::string> names;
  if (!file)
    return names;
  for (const llvm::object::BasicSymbolRef& symbol : file->symbols())
    if ((llvm::expectedToOptional(symbol.getFlags()).value_or(0) &
         llvm::object::BasicSymbolRef::SF_Undefined) != 0) {
      llvm::raw_string_ostream name(names.emplace_back());
      llvm::consumeError(symbol.printName(name));
    }
  return names;
}

} // namespace unwindle::harness
