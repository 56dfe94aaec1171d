// The primitives of the core language. Each `on` function gives the result, or nothing for a
// primitive that is not its own, or not in a form that it can lower.

#include "lowering/reference/function_writer.h"
#include "oracle/core/walk.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::reference {

using core::Operand;
using core::Origin;
using core::Primitive;
using core::Type;

namespace {

/// What follows the format: pairs of a type and a value.
std::string variadicArguments(const core::Perform& node, const std::vector<std::string>& given) {
  std::string text;
  for (size_t index = core::describe(node.primitive).parameters.size(); index < given.size();
       index += 2)
    text += fmt::format(", {} {}", typeName(static_cast<Type>(node.arguments[index].value)),
                        given[index + 1]);
  return text;
}

/// Whether a test only opens a choice, whose first option is then as good as a false answer.
bool onlyOpensChoice(const core::If* test, std::optional<core::Register> answer) {
  if (!test || !answer || test->condition != *answer || !test->otherwise.empty() ||
      test->then.empty() || !std::holds_alternative<core::Choose>(test->then[0].node))
    return false;
  bool isPure = true;
  core::forEachStatement(test->then, [&](const core::Statement& statement) {
    isPure &= std::holds_alternative<core::Choose>(statement.node) ||
              std::holds_alternative<core::Compute>(statement.node);
  });
  return isPure;
}

} // namespace

void FunctionWriter::lower(Cursor& cursor, const core::Perform& node) {
  const core::PrimitiveInfo& info = core::describe(node.primitive);
  Values given;
  for (auto [index, argument] : llvm::enumerate(node.arguments)) {
    size_t fixed = info.parameters.size();
    Type type = index < fixed ? info.parameters[index] : Type::I32;
    if (index > fixed && (index - fixed) % 2 == 1)
      type = static_cast<Type>(node.arguments[index - 1].value);
    // Type information has no symbol in Microsoft's ABI.
    given.push_back(node.primitive == Primitive::CaughtExactly ? "" : read(cursor, argument, type));
  }
  for (auto group :
       {&FunctionWriter::onBytes, &FunctionWriter::onHeap, &FunctionWriter::onException,
        &FunctionWriter::onExceptionPointer, &FunctionWriter::onProcess})
    if (std::optional<std::string> result = (this->*group)(cursor, node, given))
      return assign(cursor.copy.routine, node.result, *result);
  refuse(fmt::format("the primitive {} here", info.name), cursor.point);
}

std::optional<std::string> FunctionWriter::onBytes(Cursor& cursor, const core::Perform& node,
                                                   const Values& given) {
  Text& text = cursor.text();
  switch (node.primitive) {
  case Primitive::CopyBytes:
  case Primitive::MoveBytes:
    if (!isInEarlyBlock(cursor))
      text.line("call void @llvm.mem{}.p0.p0.i64(ptr {}, ptr {}, i64 {}, i1 false)",
                node.primitive == Primitive::CopyBytes ? "cpy" : "move", given[0], given[1],
                given[2]);
    return "";
  case Primitive::FillBytes:
    text.line("call void @llvm.memset.p0.i64(ptr {}, i8 {}, i64 {}, i1 false)", given[0],
              text.value("trunc i32 {} to i8", given[1]), given[2]);
    return "";
  case Primitive::ForgetBytes:
  case Primitive::CheckObject:
  case Primitive::Protect: return "";
  case Primitive::CompareBytes:
  case Primitive::CompareStrings:
    return callRuntime(cursor, "i32", "core.compare",
                       fmt::format("ptr {}, ptr {}, i64 {}, i1 {}", given[0], given[1], given[2],
                                   node.primitive == Primitive::CompareStrings));
  case Primitive::StringLength:
    return callRuntime(cursor, "i64", "core.find",
                       fmt::format("ptr {}, i32 0, i64 {}", given[0], given[1]));
  case Primitive::FindByte: {
    std::string index =
        callRuntime(cursor, "i64", "core.find",
                    fmt::format("ptr {}, i32 {}, i64 {}", given[0], given[1], given[2]));
    std::string isAbsent = text.value("icmp eq i64 {}, {}", index, given[2]);
    return text.value("select i1 {}, ptr null, ptr {}", isAbsent,
                      text.value("getelementptr i8, ptr {}, i64 {}", given[0], index));
  }
  default: return std::nullopt;
  }
}

std::optional<std::string> FunctionWriter::onHeap(Cursor& cursor, const core::Perform& node,
                                                  const Values& given) {
  if (node.primitive == Primitive::AllocateAutomatic &&
      cursor.copy.routine.kind == Routine::Kind::Main &&
      (!module.usesFunclets || funcletAt(cursor.copy, cursor.point) == "none"))
    return cursor.text().value("alloca i8, i64 {}, align 16", given[0]);
  if (node.arguments.size() != 2 || node.arguments[1].kind != Operand::Kind::Constant)
    return std::nullopt;
  auto origin = static_cast<Origin>(node.arguments[1].value);
  // The first option never leaves an allocation out.
  if (node.primitive == Primitive::WasAllocatedAs && origin == Origin::OmittedNew)
    return "false";
  static const std::map<Origin, std::pair<const char*, const char*>> functions = {
      {Origin::New, {"new", "delete"}},
      {Origin::NewArray, {"new[]", "delete[]"}},
      {Origin::Malloc, {"malloc", "free"}}};
  auto found = functions.find(origin);
  if (found != functions.end() && node.primitive == Primitive::Allocate)
    return callRuntime(cursor, "ptr", found->second.first, "i64 " + given[0]);
  if (found != functions.end() && node.primitive == Primitive::Free)
    return callRuntime(cursor, "void", found->second.second, "ptr " + given[0]);
  return std::nullopt;
}

std::optional<std::string> FunctionWriter::onException(Cursor& cursor, const core::Perform& node,
                                                       const Values& given) {
  Text& text = cursor.text();
  bool isInFilter = cursor.copy.routine.kind == Routine::Kind::Filter;
  uint32_t handler = handlerAt(cursor.copy, cursor.point);
  auto onlyIf = [](bool isPossible, auto lower) {
    return isPossible ? std::optional<std::string>(lower()) : std::nullopt;
  };
  switch (node.primitive) {
  case Primitive::AllocateException:
    if (!module.usesFunclets)
      return callRuntime(cursor, "ptr", "__cxa_allocate_exception", "i64 " + given[0]);
    return onlyIf(node.arguments[0].kind == Operand::Kind::Constant, [&] {
      // Nothing says how the object is aligned, but its size is a multiple of that.
      uint64_t size = std::max<uint64_t>(node.arguments[0].value, 1);
      return text.storage(fmt::format("%thrown.{}", cursor.point), size,
                          std::min<uint64_t>(size & -size, 16));
    });
  case Primitive::FreeException:
    return module.usesFunclets
               ? ""
               : callRuntime(cursor, "void", "__cxa_free_exception", "ptr " + given[0]);
  case Primitive::BeginCatch:
    return onlyIf(handler != none, [&] {
      return module.usesFunclets
                 ? ""
                 : callRuntime(cursor, "ptr", "__cxa_begin_catch",
                               "ptr " + text.value("load ptr, ptr {}",
                                                   exceptionOfHandler(cursor.copy, handler)));
    });
  case Primitive::EndCatch:
    return module.usesFunclets ? onlyIf(handler != none, [] { return ""; })
                               : callRuntime(cursor, "void", "__cxa_end_catch");
  case Primitive::CaughtExactly:
    return onlyIf(onlyOpensChoice(programFacts.nodeAt<core::If>(cursor.point + 1), node.result),
                  [] { return "false"; });
  // Microsoft's runtime counts only what the C++ personality unwinds.
  case Primitive::UncaughtExceptions:
    return onlyIf(!programFacts.hasStructured,
                  [&] { return callRuntime(cursor, "i32", "uncaught_exceptions"); });
  case Primitive::RaiseStructured:
    return onlyIf(module.usesFunclets, [&] {
      return callRuntime(
          cursor, "void", "RaiseException",
          fmt::format("i32 {}, i32 {}, i32 {}, ptr {}", given[0], given[1], given[2], given[3]));
    });
  case Primitive::ExceptionPointers: return onlyIf(isInFilter, [] { return "%pointers"; });
  case Primitive::ExceptionCode:
    return onlyIf(isInFilter, [&] {
      return text.value("load i32, ptr {}", text.value("load ptr, ptr %pointers"));
    });
  case Primitive::SetTerminate:
    return callRuntime(cursor, "ptr", "core.set_terminate", "ptr " + given[0]);
  default: return std::nullopt;
  }
}

std::optional<std::string>
FunctionWriter::onExceptionPointer(Cursor& cursor, const core::Perform& node, const Values& given) {
  if (module.usesFunclets)
    return std::nullopt;
  auto throughHolder = [&](std::string_view purpose) {
    std::string holder = variable(cursor.copy, "holder", "ptr");
    cursor.text().line("store ptr {}, ptr {}", given[0], holder);
    return callRuntime(cursor, "void", purpose, "ptr " + holder);
  };
  switch (node.primitive) {
  case Primitive::AdoptException:
    return callRuntime(cursor, "ptr", "__cxa_init_primary_exception",
                       "ptr " + llvm::join(given, ", ptr "));
  case Primitive::CurrentException: return callRuntime(cursor, "ptr", "core.current_exception");
  case Primitive::RetainException: return throughHolder("retain");
  case Primitive::ReleaseException: return throughHolder("release");
  case Primitive::RethrowException:
    throughHolder("rethrow");
    endBlock(cursor);
    return "";
  default: return std::nullopt;
  }
}

std::string FunctionWriter::streamFor(Cursor& cursor, const std::string& descriptor) {
  if (core::isWindows(module.program.platform))
    return callRuntime(cursor, "ptr", "__acrt_iob_func", "i32 " + descriptor);
  Text& text = cursor.text();
  std::string isError = text.value("icmp eq i32 {}, {}", descriptor, core::standardError);
  return text.value("load ptr, ptr {}",
                    text.value("select i1 {}, ptr {}, ptr {}", isError, module.runtime("stderr"),
                               module.runtime("stdout")));
}

std::optional<std::string> FunctionWriter::onProcess(Cursor& cursor, const core::Perform& node,
                                                     const Values& given) {
  switch (node.primitive) {
  case Primitive::AtExit: return callRuntime(cursor, "i32", "atexit", "ptr " + given[0]);
  case Primitive::AtThreadExit:
    return callRuntime(cursor, "i32", "thread_atexit",
                       fmt::format("ptr {}, ptr null, ptr {}", given[0],
                                   core::isWindows(module.program.platform)
                                       ? "null"
                                       : module.runtime("__dso_handle")));
  case Primitive::Print:
    return callRuntime(cursor, "i32 (ptr, ptr, ...)", "fprintf",
                       fmt::format("ptr {}, ptr {}{}", streamFor(cursor, given[0]), given[1],
                                   variadicArguments(node, given)));
  case Primitive::Format: {
    // The model of sprintf has no limit, and libraries refuse one above INT_MAX.
    std::string size =
        cursor.text().value("call i64 @llvm.umin.i64(i64 {}, i64 {})", given[1], INT32_MAX);
    return callRuntime(cursor, "i32 (ptr, i64, ptr, ...)", "snprintf",
                       fmt::format("ptr {}, i64 {}, ptr {}{}", given[0], size, given[2],
                                   variadicArguments(node, given)));
  }
  case Primitive::Write:
    return callRuntime(cursor, "i64", "fwrite",
                       fmt::format("ptr {}, i64 1, i64 {}, ptr {}", given[1], given[2],
                                   streamFor(cursor, given[0])));
  case Primitive::Terminate: callRuntime(cursor, "void", "terminate"); break;
  case Primitive::Exit: callRuntime(cursor, "void", "exit", "i32 " + given[0]); break;
  case Primitive::Halt: callRuntime(cursor, "void", "_Exit", "i32 " + given[0]); break;
  case Primitive::Abort: callRuntime(cursor, "void", "abort"); break;
  case Primitive::Trap:
    // A filter could take it, and only a call can have a pad.
    if (programFacts.hasStructured)
      return std::nullopt;
    cursor.text().line("call void @llvm.trap()");
    break;
  default: return std::nullopt;
  }
  endBlock(cursor);
  return "";
}

} // namespace unwindle::reference
