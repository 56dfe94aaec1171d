// The primitives: what the language and its library need that cannot be written in the core.

#include "oracle/machine/format.h"
#include "oracle/machine/machine.h"

#include <algorithm>

namespace unwindle::machine {

using namespace core;

namespace {

constexpr uint64_t outputLimit = 1 << 20;

Value compareBytes(const Memory& memory, Pointer left, Pointer right, uint64_t size,
                   bool stopsAtZero) {
  for (uint64_t index = 0; index < size; ++index) {
    Value first = memory.load(left + index, Type::U8);
    Value second = memory.load(right + index, Type::U8);
    if (first != second || (stopsAtZero && first == 0))
      return first - second;
  }
  return 0;
}

Pointer findByte(const Memory& memory, Pointer start, uint8_t byte, uint64_t size) {
  for (uint64_t index = 0; index < size; ++index)
    if (memory.load(start + index, Type::U8) == byte)
      return start + index;
  return {};
}

Value formatInto(Memory& memory, Platform platform, Pointer buffer, uint64_t size,
                 llvm::ArrayRef<Value> arguments) {
  std::string text;
  for (const Piece& piece : formatPieces(memory.readString(Pointer{arguments[0]}),
                                         arguments.drop_front(), memory, platform)) {
    if (!std::holds_alternative<std::string>(piece))
      unsupported("an address formatted into a string");
    text += std::get<std::string>(piece);
  }
  if (size != 0) {
    std::string stored = text.substr(0, size - 1) + '\0';
    for (size_t index = 0; index < stored.size(); ++index)
      memory.store(buffer + index, Type::U8, static_cast<uint8_t>(stored[index]));
  }
  return text.size();
}

} // namespace

void Machine::execute(const Perform& node, const Instruction& /*instruction*/) {
  llvm::SmallVector<Value, 8> arguments;
  for (const Operand& argument : node.arguments)
    arguments.push_back(evaluate(argument));
  memory.hasUsedUnspecified |= llvm::any_of(arguments, hasAnyMagnitude);
  observer->calls(frame().point);
  if (std::optional<Value> result = perform(node.primitive, arguments))
    resume(*result);
}

/// Nothing, if control has gone elsewhere.
std::optional<Value> Machine::perform(Primitive primitive, llvm::ArrayRef<Value> arguments) {
  auto address = [&](size_t index) { return Pointer{arguments[index]}; };
  auto typeOf = [&](Pointer typeInfo) {
    for (TypeId type : program().types.ids())
      if (code->globalAddresses[indexOf(program().types[type].typeInfo)] == typeInfo)
        return type;
    undefined("type information of a type that is not in the program");
  };
  switch (primitive) {
  case Primitive::CopyBytes:
    if (arguments[0] != arguments[1] &&
        std::max(arguments[0], arguments[1]) - std::min(arguments[0], arguments[1]) < arguments[2])
      undefined("a copy between overlapping objects");
    [[fallthrough]];
  case Primitive::MoveBytes: memory.copy(address(0), address(1), arguments[2]); return 0;
  case Primitive::FillBytes: memory.fill(address(0), arguments[2], arguments[1]); return 0;
  case Primitive::ForgetBytes:
    memory.forget(address(0), arguments[1]);
    conceal(address(0), arguments[1], Watch::Sight::Rebuilt);
    return 0;
  case Primitive::EndLifetime: conceal(address(0), arguments[1], Watch::Sight::Ended); return 0;
  case Primitive::UnspecifyBytes: memory.unspecify(address(0), arguments[1]); return 0;
  case Primitive::CompareBytes:
  case Primitive::CompareStrings:
    return compareBytes(memory, address(0), address(1), arguments[2],
                        primitive == Primitive::CompareStrings);
  case Primitive::FindByte: return findByte(memory, address(0), arguments[1], arguments[2]).bits;
  case Primitive::StringLength: return memory.readString(address(0), arguments[1]).size();
  case Primitive::CheckObject: memory.blockOf(address(0)); return 0;
  case Primitive::SameBlock: return address(0).base() == address(1).base();
  case Primitive::Protect: memory.setReadOnly(address(0), true); return 0;

  case Primitive::Allocate: return allocate(arguments[0], static_cast<Origin>(arguments[1]), 0);
  case Primitive::AllocateAligned:
    return allocate(arguments[0], static_cast<Origin>(arguments[1]), arguments[2]);
  case Primitive::FreeSized:
    free(address(0), static_cast<Origin>(arguments[1]), arguments[2], arguments[3]);
    return 0;
  case Primitive::AllocateAutomatic:
    automatics.push_back({memory.allocate(arguments[0], Origin::Automatic),
                          static_cast<uint32_t>(frames.size() - 1)});
    return automatics.back().block.bits;
  case Primitive::Free: free(address(0), static_cast<Origin>(arguments[1])); return 0;
  case Primitive::WasAllocatedAs:
    return !address(0).isNull() && indexOf(memory.blockOf(address(0)).origin) == arguments[1];

  case Primitive::AllocateException: return memory.allocate(arguments[0], Origin::Exception).bits;
  case Primitive::FreeException:
    std::erase_if(exceptions, [&](const Exception& other) { return other.object == address(0); });
    free(address(0), Origin::Exception);
    return 0;
  case Primitive::AdoptException:
    exceptions.push_back({address(0), typeOf(address(1)), address(2)});
    return 0;
  case Primitive::BeginCatch: beginCatch(); return 0;
  case Primitive::EndCatch: {
    if (caught.empty())
      undefined("end_catch outside a handler");
    Pointer object = caught.back();
    caught.pop_back();
    return release(object, Caller::Code) ? std::nullopt : std::optional<Value>(0);
  }
  case Primitive::CaughtExactly:
    return !inFlight.empty() && !exceptionAt(inFlight.back()).code &&
           exceptionAt(inFlight.back()).type == typeOf(address(0));
  case Primitive::CurrentException: return caught.empty() ? 0 : caught.back().bits;
  case Primitive::RetainException: ++exceptionAt(address(0)).references; return 0;
  case Primitive::ReleaseException:
    return release(address(0), Caller::Code) ? std::nullopt : std::optional<Value>(0);
  case Primitive::RethrowException: raise(address(0), Raised::Again); break;
  case Primitive::UncaughtExceptions: return uncaughtExceptions();
  case Primitive::RaiseStructured: raiseStructured(arguments); break;
  case Primitive::HardwareFault: hardwareFault(arguments[0]); break;
  case Primitive::ExceptionCode: return exceptionCode();
  case Primitive::ExceptionPointers: return exceptionPointers().bits;
  case Primitive::SaveFrame: saveFrame(address(0)); return 0;
  case Primitive::LeaveFrame: leaveFrame(arguments[0]); break;
  case Primitive::ResumeFrame: restoreFrame(address(0)); return 1;
  case Primitive::DestroyFrame: destroyFrame(address(0)); break;
  case Primitive::SetTerminate: return std::exchange(terminateHandler, address(0)).bits;
  case Primitive::Terminate: terminate(); break;

  case Primitive::AtExit: exitHandlers.push_back(address(0)); return 0;
  case Primitive::AtThreadExit:
    if (exitStatus)
      unsupported("a thread-local object that is first made while the program exits");
    threadExitHandlers.push_back(address(0));
    return 0;
  case Primitive::Exit:
    if (exitStatus)
      undefined("a call of exit while the program exits");
    exitStatus = arguments[0];
    runExitHandler();
    break;
  case Primitive::Halt: end(Ending::Exit, arguments[0] & 0xff); break;
  case Primitive::Abort: end(Ending::Abort); break;
  case Primitive::Trap: trap(); break;

  case Primitive::Print: return print(arguments[0], arguments.drop_front());
  case Primitive::Format:
    return formatInto(memory, program().platform, address(0), arguments[1],
                      arguments.drop_front(2));
  case Primitive::Write:
    for (uint64_t index = 0; index < arguments[2]; ++index)
      write(arguments[0], std::string(1, memory.load(address(1) + index, Type::U8)));
    return 0;
  }
  return std::nullopt;
}

Value Machine::print(Value stream, llvm::ArrayRef<Value> arguments) {
  uint64_t before = bytesWritten;
  std::string format = memory.readString(Pointer{arguments[0]});
  for (const Piece& piece :
       formatPieces(format, arguments.drop_front(), memory, program().platform)) {
    if (const auto* text = std::get_if<std::string>(&piece)) {
      write(stream, *text);
    } else {
      Event event{EventKind::PrintedAddress, static_cast<uint32_t>(stream << 8)};
      event.words.push_back(addressWord(std::get<Pointer>(piece), /*byName=*/false));
      emit(event);
    }
  }
  return bytesWritten - before;
}

void Machine::write(Value stream, std::string_view text) {
  bytesWritten += text.size();
  if (bytesWritten > outputLimit)
    overLimit("more than 1 MiB of output on one path");
  for (unsigned char byte : text)
    emit({EventKind::Output, static_cast<uint32_t>(stream << 8 | byte)});
}

} // namespace unwindle::machine
