#include "harness/targets/assembler.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <mutex>
#include <stdexcept>

namespace unwindle::targets {

namespace {

LLVMTargetRef backEndFor(const char* triple) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeWebAssemblyTargetInfo();
    LLVMInitializeWebAssemblyTarget();
    LLVMInitializeWebAssemblyTargetMC();
    LLVMInitializeWebAssemblyAsmPrinter();
  });
  LLVMTargetRef target = nullptr;
  LLVMGetTargetFromTriple(triple, &target, nullptr);
  return target;
}

void noteProblem(LLVMDiagnosticInfoRef diagnostic, void* problem) {
  char* text = LLVMGetDiagInfoDescription(diagnostic);
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    *static_cast<std::string*>(problem) += text;
  LLVMDisposeMessage(text);
}

std::string emitObject(const char* triple, LLVMRelocMode relocation,
                       llvm::function_ref<LLVMModuleRef(LLVMContextRef, std::string&)> makeModule) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      backEndFor(triple), triple, "", "", LLVMCodeGenLevelNone, relocation, LLVMCodeModelDefault);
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
  if (LLVMModuleRef module = makeModule(context, problem)) {
    LLVMSetTarget(module, triple);
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &refusal, &object) !=
        0)
      problem += refusal;
  }
  if (!problem.empty())
    throw std::runtime_error("cannot assemble the environment: " + problem);
  return {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
}

} // namespace

std::string inQuotes(std::string_view symbol) {
  std::string text = "\"";
  for (char character : symbol)
    text += character == '"' || character == '\\' || character == '\n' ? '_' : character;
  return text + '"';
}

std::string assemble(const std::string& text, core::Platform platform) {
  return emitObject(isLinux(platform) ? "x86_64-pc-linux-gnu" : "x86_64-w64-windows-gnu",
                    LLVMRelocPIC, [&](LLVMContextRef context, std::string& /*problem*/) {
                      LLVMModuleRef module =
                          LLVMModuleCreateWithNameInContext("environment", context);
                      LLVMSetModuleInlineAsm2(module, text.data(), text.size());
                      return module;
                    });
}

std::string compileForWasm(const std::string& text) {
  return emitObject(
      "wasm32-unknown-unknown", LLVMRelocStatic, [&](LLVMContextRef context, std::string& problem) {
        LLVMMemoryBufferRef buffer =
            LLVMCreateMemoryBufferWithMemoryRange(text.c_str(), text.size(), "environment", 1);
        LLVMModuleRef module = nullptr;
        char* refusal = nullptr;
        if (LLVMParseIRInContext2(context, buffer, &module, &refusal) != 0)
          problem += refusal;
        LLVMDisposeMessage(refusal);
        LLVMDisposeMemoryBuffer(buffer);
        return module;
      });
}

} // namespace unwindle::targets
