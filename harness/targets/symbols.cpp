#include "harness/targets/symbols.h"

#include "harness/targets/assembler.h"
#include "harness/targets/wasm/wasm_symbols.h"
#include "harness/targets/windows/throw_info.h"
#include "lowering/convention/convention.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::targets {

using namespace core;

namespace {

class Writer {
public:
  Writer(const Program& program, const Extras& extras)
      : program(program), extras(extras), defined(extras.defined) {}

  std::string write(const Tables& tables) {
    for (auto [index, id] : llvm::enumerate(tables.stubs))
      code += define(program.functions[id].symbol, "function",
                     fmt::format("movl ${}, %r11d\njmp unwindleStub\n", index));
    for (const Function& function : program.functions)
      if (function.forwarder && !function.forwarder->deletes)
        writeThunk(function.symbol, *function.forwarder);
    for (const Global& global : program.globals)
      if (global.provider == Provider::Environment)
        writeGlobal(global);
    if (hasMicrosoftAbi(program.platform))
      data += throwInfo(program, [&](FunctionId copy) { return reference(copy); });
    data +=
        fmt::format(".balign 8\n.globl unwindleStamp\nunwindleStamp: .quad {:#x}\n", extras.stamp);
    data += ".globl unwindleAddresses\nunwindleAddresses:\n";
    for (const Operand& address : tables.addresses)
      data += ".quad " + reference(address) + "\n";
    for (const auto& [symbol, target] : extras.aliases)
      code += define(symbol, "function", jumpTo(inQuotes(target)));
    // An inline function in one of our vtables exists only if the compiler had a use for it.
    for (const std::string& symbol :
         llvm::concat<const std::string>(referenced, extras.placeholders))
      code += define(symbol, "function", placeholderFor(symbol));
    for (const std::string& symbol : extras.unmodelled)
      code += define("__wrap_" + symbol, "function", placeholderFor(symbol));
    for (const std::string& symbol : extras.imports)
      data +=
          define(symbol, "object", ".quad " + inQuotes(symbol.substr(importPrefix.size())) + "\n");
    return ".text\n" + code + ".data\n" + data +
           (directives.empty() ? "" : ".section .drectve,\"yn\"\n" + directives);
  }

private:
  bool isElf() const { return isLinux(program.platform); }

  /// Nothing, if it is defined already. In ELF it is weak, since with link-time optimisation the
  /// symbols of the case's object are not known.
  std::string define(const std::string& symbol, std::string_view kind,
                     const std::string& contents) {
    if (!defined.insert(symbol).second)
      return "";
    if (extras.yieldsToCase) {
      std::string own = fmt::format("unwindle.{}", defined.size());
      directives += ".ascii " + inQuotes(fmt::format(" /alternatename:{}={}", symbol, own)) + "\n";
      return fmt::format(".globl {0}\n{0}:\n{1}", own, contents);
    }
    return (isElf() ? fmt::format(".weak {0}\n.type {0}, @{1}\n", inQuotes(symbol), kind)
                    : ".globl " + inQuotes(symbol) + "\n") +
           inQuotes(symbol) + ":\n" + contents;
  }

  std::string jumpTo(const std::string& target) const {
    return "jmp " + target + (isElf() ? "@PLT\n" : "\n");
  }

  std::string placeholderFor(const std::string& symbol) const {
    return fmt::format("leaq 1f(%rip), {}\n{}1: .asciz {}\n", isElf() ? "%rdi" : "%rcx",
                       jumpTo("unwindleMissing"), inQuotes(symbol));
  }

  std::string reference(const Operand& target) {
    if (target.kind == Operand::Kind::Global) {
      const Global& global = program.globals[GlobalId{target.id}];
      for (TypeId type : program.types.ids())
        if (hasMicrosoftAbi(program.platform) &&
            program.types[type].typeInfo == GlobalId{target.id})
          return throwInfoLabel(type);
      return global.provider == Provider::Nobody
                 ? "0"
                 : fmt::format("{}+{}", inQuotes(global.symbol), target.value);
    }
    const Function& function = program.functions[FunctionId{target.id}];
    if (function.provider != Provider::Library)
      referenced.insert(function.symbol);
    else if (isElf())
      code += ".weak " + inQuotes(function.symbol) + "\n";
    return inQuotes(function.symbol);
  }

  void writeThunk(const std::string& symbol, const Forwarder& forwarder) {
    const std::optional<Stub>& stub = program.functions[forwarder.target].stub;
    bool isSecond =
        stub && !stub->signature.parameters.empty() &&
        convention::conventionOf(stub->signature, program).parameters[0].places[0].index == 1;
    const char* self = isElf() ? (isSecond ? "%rsi" : "%rdi") : (isSecond ? "%rdx" : "%rcx");
    std::string contents = fmt::format("addq ${}, {}\n", forwarder.offset, self);
    if (forwarder.virtualOffset != 0)
      contents +=
          fmt::format("movq ({0}), %r11\naddq {1}(%r11), {0}\n", self, forwarder.virtualOffset);
    contents += jumpTo(reference(forwarder.target));
    code += define(symbol, "function", contents);
  }

  void writeGlobal(const Global& global) {
    std::string contents;
    uint32_t offset = 0;
    uint32_t end = global.bytes.size();
    for (const Relocation& relocation : global.relocations)
      end = std::max(end, relocation.offset + 8);
    while (offset < end) {
      auto pointer = std::ranges::find(global.relocations, offset, &Relocation::offset);
      if (pointer != global.relocations.end())
        contents += ".quad " + reference(pointer->target) + "\n";
      else
        contents += fmt::format(".byte {}\n", offset < global.bytes.size()
                                                  ? static_cast<uint8_t>(global.bytes[offset])
                                                  : 0);
      offset += pointer != global.relocations.end() ? 8 : 1;
    }
    contents += fmt::format(".zero {}\n", global.size - offset);
    data +=
        fmt::format(".balign {}\n{}", global.alignment, define(global.symbol, "object", contents));
  }

  const Program& program;
  const Extras& extras;
  std::string code;
  std::string data;
  std::string directives;
  SymbolSet defined;
  SymbolSet referenced;
};

} // namespace

std::string environmentObject(const Program& program, const Tables& tables, const Extras& extras) {
  if (isWebAssembly(program.platform))
    return compileForWasm(wasmEnvironment(program, tables, extras));
  return assemble(Writer(program, extras).write(tables), program.platform);
}

} // namespace unwindle::targets
