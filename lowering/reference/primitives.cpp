// The primitives of the core language. Each `on` function gives the result, or nothing for a
// primitive that is not its own, or not in a form that it can lower.

#include "lowering/reference/function_writer.h"
#include "oracle/core/walk.h"

namespace unwindle::reference {

using core::Operand;
using core::Origin;
using core::Primitive;
using core::Type;

namespace {

/// What follows the format is pairs of a type and a value.
Values withVariadic(Values fixed, const core::Perform& node, const Values& given) {
  for (size_t index = core::describe(node.primitive).parameters.size(); index < given.size();
       index += 2)
    fixed.push_back(given[index + 1]);
  return fixed;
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
    given.push_back(node.primitive == Primitive::CaughtExactly ? nullptr
                                                               : read(cursor, argument, type));
  }
  for (auto group :
       {&FunctionWriter::onBytes, &FunctionWriter::onHeap, &FunctionWriter::onException,
        &FunctionWriter::onExceptionPointer, &FunctionWriter::onProcess})
    if (std::optional<Value*> result = (this->*group)(cursor, node, given))
      return assign(cursor.copy.routine, node.result, *result);
  refuse(fmt::format("the primitive {} here", info.name), cursor.point);
}

std::optional<Value*> FunctionWriter::onBytes(Cursor& cursor, const core::Perform& node,
                                              const Values& given) {
  Emitter& out = cursor.out();
  switch (node.primitive) {
  case Primitive::CopyBytes:
    return isInEarlyBlock(cursor) ? nullptr
                                  : out.CreateMemCpy(given[0], {}, given[1], {}, given[2]);
  case Primitive::MoveBytes: return out.CreateMemMove(given[0], {}, given[1], {}, given[2]);
  case Primitive::FillBytes:
    return out.CreateMemSet(given[0], out.CreateTrunc(given[1], out.getInt8Ty()), given[2], {});
  case Primitive::ForgetBytes:
  case Primitive::UnspecifyBytes:
  case Primitive::EndLifetime:
  case Primitive::CheckObject:
  case Primitive::Protect: return nullptr;
  case Primitive::CompareBytes:
  case Primitive::CompareStrings:
    return callRuntime(
        cursor, "core.compare",
        {given[0], given[1], given[2], out.getInt1(node.primitive == Primitive::CompareStrings)});
  case Primitive::StringLength:
    return callRuntime(cursor, "core.find", {given[0], out.getInt32(0), given[1]});
  case Primitive::FindByte: {
    Value* index = callRuntime(cursor, "core.find", given);
    Value* isAbsent = out.CreateICmpEQ(index, given[2]);
    return out.CreateSelect(isAbsent, out.null(), out.CreatePtrAdd(given[0], index));
  }
  default: return std::nullopt;
  }
}

std::optional<Value*> FunctionWriter::onHeap(Cursor& cursor, const core::Perform& node,
                                             const Values& given) {
  if (node.primitive == Primitive::AllocateAutomatic &&
      cursor.copy.routine.kind == Routine::Kind::Main &&
      (!module.usesFunclets || funcletAt(cursor.copy, cursor.point) == "none"))
    return cursor.out().Insert(
        new llvm::AllocaInst(cursor.out().getInt8Ty(), 0, given[0], llvm::Align(16)));
  if (node.arguments.size() < 2 || node.arguments[1].kind != Operand::Kind::Constant)
    return std::nullopt;
  auto origin = static_cast<Origin>(node.arguments[1].value);
  // The first option never leaves an allocation out.
  if (node.primitive == Primitive::WasAllocatedAs && origin == Origin::OmittedNew)
    return cursor.out().getFalse();
  static const std::map<Origin, std::pair<const char*, const char*>> functions = {
      {Origin::New, {"new", "delete"}},
      {Origin::NewArray, {"new[]", "delete[]"}},
      {Origin::Malloc, {"malloc", "free"}}};
  auto found = functions.find(origin);
  if (found != functions.end() &&
      (node.primitive == Primitive::Allocate || node.primitive == Primitive::AllocateAligned))
    return callRuntime(cursor, found->second.first, {given[0]});
  if (found != functions.end() &&
      (node.primitive == Primitive::Free || node.primitive == Primitive::FreeSized))
    return callRuntime(cursor, found->second.second, {given[0]});
  return std::nullopt;
}

std::optional<Value*> FunctionWriter::onException(Cursor& cursor, const core::Perform& node,
                                                  const Values& given) {
  Emitter& out = cursor.out();
  bool isInFilter = cursor.copy.routine.kind == Routine::Kind::Filter;
  uint32_t handler = handlerAt(cursor.copy, cursor.point);
  auto onlyIf = [](bool isPossible, llvm::function_ref<Value*()> lower) {
    return isPossible ? Outcome(lower()) : std::nullopt;
  };
  switch (node.primitive) {
  case Primitive::AllocateException:
    if (!module.usesFunclets)
      return callRuntime(cursor, "__cxa_allocate_exception", given);
    return onlyIf(node.arguments[0].kind == Operand::Kind::Constant, [&] {
      // Nothing says how the object is aligned, but its size is a multiple of that.
      uint64_t size = std::max<uint64_t>(node.arguments[0].value, 1);
      return out.variable(fmt::format("thrown.{}", cursor.point), out.bytes(size),
                          llvm::commonAlignment(llvm::Align(16), size));
    });
  case Primitive::FreeException:
    return module.usesFunclets ? nullptr : callRuntime(cursor, "__cxa_free_exception", given);
  case Primitive::BeginCatch:
    return onlyIf(handler != none, [&] {
      return module.usesFunclets
                 ? nullptr
                 : callRuntime(cursor, "__cxa_begin_catch",
                               {out.loadPointer(exceptionOfHandler(cursor.copy, handler))});
    });
  case Primitive::EndCatch:
    return module.usesFunclets ? onlyIf(handler != none, [] { return nullptr; })
                               : callRuntime(cursor, "__cxa_end_catch");
  case Primitive::CaughtExactly:
    return onlyIf(onlyOpensChoice(programFacts.nodeAt<core::If>(cursor.point + 1), node.result),
                  [&] { return out.getFalse(); });
  // Microsoft's runtime counts only what the C++ personality unwinds.
  case Primitive::UncaughtExceptions:
    return onlyIf(!programFacts.hasStructured,
                  [&] { return callRuntime(cursor, "uncaught_exceptions"); });
  case Primitive::RaiseStructured:
    return onlyIf(module.usesFunclets,
                  [&] { return callRuntime(cursor, "RaiseException", given); });
  case Primitive::ExceptionPointers:
    return onlyIf(isInFilter, [&] { return out.function.getArg(0); });
  case Primitive::ExceptionCode:
    return onlyIf(isInFilter, [&] {
      return out.CreateLoad(out.getInt32Ty(), out.loadPointer(out.function.getArg(0)));
    });
  case Primitive::SetTerminate: return callRuntime(cursor, "core.set_terminate", {given[0]});
  default: return std::nullopt;
  }
}

std::optional<Value*> FunctionWriter::onExceptionPointer(Cursor& cursor, const core::Perform& node,
                                                         const Values& given) {
  if (module.usesFunclets)
    return std::nullopt;
  auto throughHolder = [&](std::string_view purpose) {
    Value* holder = variable(cursor.copy, "holder", Type::Ptr);
    cursor.out().CreateStore(given[0], holder);
    return callRuntime(cursor, purpose, {holder});
  };
  switch (node.primitive) {
  case Primitive::AdoptException: return callRuntime(cursor, "__cxa_init_primary_exception", given);
  case Primitive::CurrentException: return callRuntime(cursor, "core.current_exception");
  case Primitive::RetainException: return throughHolder("retain");
  case Primitive::ReleaseException: return throughHolder("release");
  case Primitive::RethrowException:
    throughHolder("rethrow");
    endBlock(cursor);
    return nullptr;
  default: return std::nullopt;
  }
}

Value* FunctionWriter::streamFor(Cursor& cursor, Value* descriptor) {
  if (core::isWindows(module.program.platform))
    return callRuntime(cursor, "__acrt_iob_func", {descriptor});
  Emitter& out = cursor.out();
  Value* isError = out.CreateICmpEQ(descriptor, out.getInt32(core::standardError));
  return out.loadPointer(
      out.CreateSelect(isError, module.runtime("stderr"), module.runtime("stdout")));
}

std::optional<Value*> FunctionWriter::onProcess(Cursor& cursor, const core::Perform& node,
                                                const Values& given) {
  Emitter& out = cursor.out();
  switch (node.primitive) {
  case Primitive::AtExit: return callRuntime(cursor, "atexit", given);
  case Primitive::AtThreadExit:
    return callRuntime(
        cursor, "thread_atexit",
        {given[0], out.null(),
         core::isWindows(module.program.platform) ? out.null() : module.runtime("__dso_handle")});
  case Primitive::Print:
    return callRuntime(cursor, "fprintf",
                       withVariadic({streamFor(cursor, given[0]), given[1]}, node, given));
  case Primitive::Format: {
    // The model of sprintf has no limit, and libraries refuse one above INT_MAX.
    Value* size =
        out.CreateBinaryIntrinsic(llvm::Intrinsic::umin, given[1], out.getInt64(INT32_MAX));
    return callRuntime(cursor, "snprintf", withVariadic({given[0], size, given[2]}, node, given));
  }
  case Primitive::Write:
    return callRuntime(cursor, "fwrite",
                       {given[1], out.getInt64(1), given[2], streamFor(cursor, given[0])});
  case Primitive::Terminate: callRuntime(cursor, "terminate"); break;
  case Primitive::Exit: callRuntime(cursor, "exit", {given[0]}); break;
  case Primitive::Halt: callRuntime(cursor, "_Exit", {given[0]}); break;
  case Primitive::Abort: callRuntime(cursor, "abort"); break;
  case Primitive::Trap:
    // A filter could take it, and only a call can have a pad.
    if (programFacts.hasStructured)
      return std::nullopt;
    out.CreateIntrinsic(llvm::Intrinsic::trap, {});
    break;
  default: return std::nullopt;
  }
  endBlock(cursor);
  return nullptr;
}

} // namespace unwindle::reference
