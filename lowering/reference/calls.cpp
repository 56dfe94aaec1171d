// Calls and throws: all that may need a pad.

#include "lowering/reference/function_writer.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::reference {

using core::FunctionId;
using core::Operand;
using core::Type;

std::string FunctionWriter::emitCall(Cursor& cursor, std::string_view result,
                                     const std::string& call) {
  Copy& copy = cursor.copy;
  Text& text = cursor.text();
  const Copy* outermost = &copy;
  while (outermost->around)
    outermost = outermost->around;
  bool isInCleanupFunclet = module.usesFunclets && outermost->kind == Copy::Kind::Unwinding;
  uint32_t pad = programFacts.mayUnwind(id, cursor.point) && !isInCleanupFunclet
                     ? unwindFrom(copy, cursor.point, *cursor.registered)
                     : none;
  std::string funclet = module.usesFunclets ? funcletAt(copy, cursor.point) : "none";
  std::string bundled =
      funclet == "none" ? call : fmt::format("{} [ \"funclet\"(token {}) ]", call, funclet);
  if (pad == none)
    return plainCall(text, result, bundled);
  std::string next = text.newLabel("returned");
  std::string invoke = fmt::format(
      "invoke {} {} to label %{} unwind label %{}", result, bundled, next,
      module.usesFunclets ? fmt::format("unwind.{}", pad) : landingPad(copy.routine, pad));
  std::string value;
  result.ends_with("void") ? text.line("{}", invoke)
                           : static_cast<void>(value = text.value("{}", invoke));
  text.begin(next);
  return value;
}

std::string FunctionWriter::callRuntime(Cursor& cursor, std::string_view result,
                                        std::string_view purpose, const std::string& arguments) {
  return emitCall(cursor, result, fmt::format("{}({})", module.runtime(purpose), arguments));
}

bool FunctionWriter::isInEarlyBlock(const Cursor& cursor) const {
  uint32_t handler = handlerAt(cursor.copy, cursor.point);
  return handler != none && handlers[handler].early.contains(cursor.point);
}

void FunctionWriter::callAs(Cursor& cursor, const core::Call& node, const core::Function& callee,
                            const std::string& address) {
  std::vector<std::string> arguments;
  for (auto [argument, type] : llvm::zip(node.arguments, callee.registers))
    arguments.push_back(parameterText(type) + " " + read(cursor, argument, type));
  assign(cursor.copy.routine, node.result,
         emitCall(cursor, resultText(callee.result),
                  fmt::format("{}({})", address, llvm::join(arguments, ", "))));
}

// A constant argument has no type, so the functions that the call may reach must tell it.
void FunctionWriter::callIndirectly(Cursor& cursor, const core::Call& node) {
  const auto& functions = module.program.functions;
  std::vector<FunctionId> targets = programFacts.targetsOf(node, id);
  if (targets.empty())
    return endBlock(cursor);
  Text& text = cursor.text();
  std::string address = read(cursor, node.callee, Type::Ptr);
  std::string done = text.newLabel("called");
  const core::Function& usual = functions[targets[0]];
  for (FunctionId target : targets) {
    if (headerOf(functions[target], "") == headerOf(usual, ""))
      continue;
    std::string match = text.newLabel("callee");
    std::string other = text.newLabel("other.callee");
    text.line("br i1 {}, label %{}, label %{}",
              text.value("icmp eq ptr {}, {}", address, module.addressOf(target)), match, other);
    text.begin(match);
    callAs(cursor, node, functions[target], address);
    text.line("br label %{}", done);
    text.begin(other);
  }
  callAs(cursor, node, usual, address);
  text.line("br label %{}", done);
  text.begin(done);
}

void FunctionWriter::lower(Cursor& cursor, const core::Call& node) {
  if (isInEarlyBlock(cursor))
    return;
  if (node.callee.kind != Operand::Kind::Function)
    return callIndirectly(cursor, node);
  FunctionId target{node.callee.id};
  const core::Function& callee = module.program.functions[target];
  if (!callee.stub)
    return callAs(cursor, node, callee, module.addressOf(target));
  std::vector<std::string> arguments;
  for (auto [argument, type] : llvm::zip(node.arguments, callee.registers))
    arguments.push_back(read(cursor, argument, type));
  assign(cursor.copy.routine, node.result,
         NativeSignature(callee.stub->signature, module.program)
             .call(cursor.text(), module.nativeStub(target), arguments,
                   [&](std::string_view result, const std::string& call) {
                     return emitCall(cursor, result, call);
                   }));
}

void FunctionWriter::endBlock(Cursor& cursor) {
  cursor.text().line("unreachable");
  cursor.registered.reset();
}

void FunctionWriter::lower(Cursor& cursor, const core::Throw& node) {
  std::string object = read(cursor, node.object, Type::Ptr);
  if (module.usesFunclets)
    callRuntime(
        cursor, "void", "_CxxThrowException",
        fmt::format("ptr {}, ptr {}", object, module.throwInfo(node.type, node.destructor)));
  else
    callRuntime(cursor, "void", "__cxa_throw",
                fmt::format("ptr {}, ptr {}, ptr {}", object, module.typeInfo(node.type),
                            read(cursor, node.destructor, Type::Ptr)));
  endBlock(cursor);
}

void FunctionWriter::lower(Cursor& cursor, const core::Rethrow& /*node*/) {
  if (module.usesFunclets)
    callRuntime(cursor, "void", "_CxxThrowException", "ptr null, ptr null");
  else
    callRuntime(cursor, "void", "__cxa_rethrow");
  endBlock(cursor);
}

void FunctionWriter::lower(Cursor& cursor, const core::Stop& node) {
  if (node.kind == core::Stop::Kind::Unsupported)
    cursor.text().line("call void @llvm.trap()");
  endBlock(cursor);
}

} // namespace unwindle::reference
