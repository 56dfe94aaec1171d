#include "lowering/ir/module.h"

#include "lowering/driver/flags.h"
#include "lowering/ir/syntax.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace unwindle::ir {

namespace {

Module::Unreadable unreadable(llvm::StringRef text, const std::string& problem) {
  llvm::StringRef version = text.split("clang version ").second.take_while([](char character) {
    return character == '.' || std::isdigit(static_cast<unsigned char>(character)) != 0;
  });
  return {fmt::format("LLVM {} cannot read this IR{}: {}", LLVM_VERSION_STRING,
                      version.empty() ? "" : " from Clang " + version.str(), problem),
          version.empty() || version.split('.').first == std::to_string(LLVM_VERSION_MAJOR)};
}

std::optional<std::string> brokenInvariantOf(llvm::Function& function) {
  if (!function.hasPersonalityFn() ||
      !llvm::isFuncletEHPersonality(llvm::classifyEHPersonality(function.getPersonalityFn())))
    return std::nullopt;
  auto colours = llvm::colorEHFunclets(function);
  for (llvm::BasicBlock& block : function) {
    bool isShared = colours.lookup(&block).size() > 1;
    if (!isShared && (!block.isEHPad() || block.phis().empty()))
      continue;
    std::string name;
    llvm::raw_string_ostream stream(name);
    block.printAsOperand(stream, false);
    return fmt::format(fmt::runtime(isShared ? "the block {} of {} belongs to more than one funclet"
                                             : "the pad {} of {} has a PHI"),
                       name, llvm::demangle(function.getName()));
  }
  return std::nullopt;
}

} // namespace

Module::Module() : parts(std::make_unique<Parts>(std::make_unique<llvm::LLVMContext>())) {}
Module::Module(Module&& other) noexcept = default;
Module& Module::operator=(Module&& other) noexcept = default;
Module::~Module() = default;

std::variant<Module, Module::Unreadable> Module::read(const Source& source) {
  std::string text = normalise(source.text);
  Module result;
  result.parts->module = std::make_unique<llvm::Module>(source.path, *result.parts->context);
  llvm::SourceMgr buffers;
  buffers.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
  buffers.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
  llvm::SMDiagnostic error;
  // The usual upgrade of debug information ends the process if the module is broken.
  if (llvm::LLParser(text, buffers, error, &result.get(), nullptr, *result.parts->context)
          .Run(false))
    return unreadable(text,
                      fmt::format("line {}: {}", error.getLineNo(), error.getMessage().str()));
  llvm::StripDebugInfo(result.get());
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(result.get(), &stream))
    return unreadable(text, llvm::StringRef(problems).split('\n').first.str());
  return result;
}

std::optional<core::Platform> Module::platform() const {
  const llvm::Triple& target = get().getTargetTriple();
  if (target.empty())
    return get().getFunction("__CxxFrameHandler3") || get().getFunction("__C_specific_handler")
               ? core::Platform::Msvc
               : core::Platform::Linux;
  return target.isWasm() ? std::nullopt : driver::platformOf(target);
}

std::optional<std::string> Module::brokenFuncletInvariant(const std::string& function) const {
  llvm::SetVector<llvm::Function*> reached;
  auto reach = [&](llvm::Value* value) {
    if (auto* found =
            value ? llvm::dyn_cast<llvm::Function>(value->stripPointerCastsAndAliases()) : nullptr)
      reached.insert(found);
  };
  reach(parts->module->getNamedValue(function));
  for (size_t next = 0; next != reached.size();) {
    llvm::Function& current = *reached[next++];
    if (std::optional<std::string> problem = brokenInvariantOf(current))
      return problem;
    for (llvm::Instruction& instruction : llvm::instructions(current))
      for (llvm::Value* operand : instruction.operands())
        reach(operand);
  }
  return std::nullopt;
}

} // namespace unwindle::ir
