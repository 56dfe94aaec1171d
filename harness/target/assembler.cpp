#include "harness/target/assembler.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/ADT/ScopeExit.h>

#include <stdexcept>

namespace unwindle::harness {

namespace {

LLVMTargetRef x86() {
  static LLVMTargetRef target = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86AsmPrinter();
    return LLVMGetTargetFromName("x86-64");
  }();
  return target;
}

void noteProblem(LLVMDiagnosticInfoRef diagnostic, void* problem) {
  char* text = LLVMGetDiagInfoDescription(diagnostic);
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    *static_cast<std::string*>(problem) += text;
  LLVMDisposeMessage(text);
}

} // namespace

std::string inQuotes(std::string_view symbol) {
  std::string text = "\"";
  for (char character : symbol)
    text += character == '"' || character == '\\' || character == '\n' ? '_' : character;
  return text + '"';
}

std::string assemble(const std::string& text, core::Platform platform) {
  const char* triple =
      platform == core::Platform::Linux ? "x86_64-pc-linux-gnu" : "x86_64-w64-windows-gnu";
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("environment", context);
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      x86(), triple, "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelDefault);
  LLVMMemoryBufferRef object = nullptr;
  char* refusal = nullptr;
  llvm::scope_exit dispose([&] {
    LLVMDisposeMessage(refusal);
    LLVMDisposeMemoryBuffer(object);
    LLVMDisposeTargetMachine(machine);
    LLVMContextDispose(context);
  });
  std::string problem;
  LLVMContextSetDiagnosticHandler(context, noteProblem, &problem);
  LLVMSetTarget(module, triple);
  LLVMSetModuleInlineAsm2(module, text.data(), text.size());
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &refusal, &object) != 0)
    problem += refusal;
  if (!problem.empty())
    throw std::runtime_error("cannot assemble the environment: " + problem);
  return {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
}

} // namespace unwindle::harness
