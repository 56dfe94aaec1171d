// The functions of the C and C++ libraries that IR may call. Each `call` is false for a name that
// is not one of its own.

#include "lowering/proof/ir/ir_runner.h"

#include "oracle/core/validate.h"

#include <llvm/Demangle/Demangle.h>

namespace unwindle::proof {

using core::Origin;
using llvm::StringRef;
using machine::undefined;
using machine::unsupported;

namespace {

/// For a replaceable global `operator new` or `delete`, or for `malloc`, `calloc` and `free`.
struct HeapFunction {
  Origin origin;
  bool allocates;
  bool isSized = false;
  bool isAligned = false;
};

std::optional<HeapFunction> heapFunctionNamed(StringRef name) {
  if (name == "malloc" || name == "calloc" || name == "free")
    return HeapFunction{Origin::Malloc, name != "free"};
  static constexpr std::pair<const char*, HeapFunction> forms[] = {
      {"_Znwm", {Origin::New, true}},        {"_Znwy", {Origin::New, true}},
      {"_Znam", {Origin::NewArray, true}},   {"_Znay", {Origin::NewArray, true}},
      {"_ZdlPv", {Origin::New, false}},      {"_ZdaPv", {Origin::NewArray, false}},
      {"??2@YAPEAX_K", {Origin::New, true}}, {"??_U@YAPEAX_K", {Origin::NewArray, true}},
      {"??3@YAXPEAX", {Origin::New, false}}, {"??_V@YAXPEAX", {Origin::NewArray, false}}};
  for (auto [prefix, function] : forms)
    if (StringRef rest = name; rest.consume_front(prefix)) {
      function.isSized =
          rest.consume_front("m") || rest.consume_front("y") || rest.consume_front("_K");
      function.isAligned =
          rest.consume_front("St11align_val_t") || rest.consume_front("W4align_val_t@std@@");
      for (StringRef more : {"RKSt9nothrow_t", "AEBUnothrow_t@std@@", "@Z"})
        rest.consume_front(more);
      return rest.empty() ? std::optional(function) : std::nullopt;
    }
  return std::nullopt;
}

} // namespace

void IrRunner::callLibrary(const llvm::CallBase& call, StringRef name) {
  if (call.getCallingConv() != llvm::CallingConv::C || call.hasByValArgument())
    unsupported("a call of " + llvm::demangle(name) + " by another convention");
  llvm::SmallVector<Value, 4> arguments;
  for (const llvm::Value* argument : call.args())
    arguments.append(lanesOf(argument));
  // A declaration with too few parameters then passes poison.
  arguments.append(4, {terms.constant(64, 0), Term::True});
  if (name == "_CxxThrowException")
    return throwMicrosoft(arguments);
  if (name == "RaiseException")
    return raiseStructured(arguments);
  if (!callItanium(name, arguments) && !callHeap(name, arguments) && !callGuard(name, arguments) &&
      !callExit(name, arguments) && !callText(call, name, arguments))
    unsupported("a call of " + llvm::demangle(name) + " in the IR");
}

bool IrRunner::callHeap(StringRef name, Values arguments) {
  std::optional<HeapFunction> function = heapFunctionNamed(name);
  if (!function)
    return false;
  // The library's forms call one another, and so reach those that the case replaces.
  if (llvm::any_of(own.module, [](const llvm::Function& other) {
        return !other.isDeclaration() && heapFunctionNamed(other.getName());
      }))
    unsupported("a library operator new or delete beside a replaced one, in a proof,");
  uint64_t alignment = function->isAligned ? sizeFrom(arguments[function->isSized ? 2 : 1]) : 0;
  auto sizeAt = [&](size_t index) {
    return terms.resize(defined(arguments[index], "a size that is"), 64);
  };
  if (!function->allocates) {
    deallocate(arguments[0], function->origin, function->isSized ? sizeAt(1) : Term::None,
               alignment);
    resume({});
  } else if (name == "calloc") {
    uint64_t size = llvm::SaturatingMultiply(sizeFrom(arguments[0]), sizeFrom(arguments[1]));
    if (size >= core::maxObjectSize)
      unsupported("a calloc of so much");
    Value block = *allocateOrFail(terms.constant(64, size), Origin::Malloc, 0, false);
    if (placeOf(block).block != Block::None)
      fillBytes(locate(block, size, true), size, number(8, 0));
    resume(block);
  } else if (std::optional<Value> block = allocateOrFail(sizeAt(0), function->origin, alignment,
                                                         !name.contains("nothrow_t"))) {
    resume(*block);
  }
  return true;
}

bool IrRunner::callGuard(StringRef name, Values arguments) {
  bool isItanium = name.consume_front("__cxa_guard_");
  if (!isItanium && !name.consume_front("_Init_thread_"))
    return false;
  // Itanium's guard is set in its first byte and held in its second. Microsoft's holds an epoch.
  unsigned width = isItanium ? 16 : 32;
  uint64_t held = isItanium ? 0x100 : 0xffffffff;
  Place guard = locate(arguments[0], width / 8, true);
  Term state = defined(read(guard, width / 8), "a guard that is");
  bool isHeld = pathContext.decide(terms.equal(state, held));
  if (name == "acquire" || name == "header") {
    if (isHeld)
      undefined("a guard is acquired while it is held");
    bool isFresh = pathContext.decide(terms.equal(state, 0));
    if (isFresh) {
      write(guard, number(width, held));
      ++side->heldGuards;
    }
    resume(number(32, isFresh));
    return true;
  }
  if (name != "abort" && name != "release" && name != "footer")
    return false;
  if (!isHeld)
    undefined("a guard is released that is not held");
  --side->heldGuards;
  uint64_t done = isItanium ? 1 : uint32_t{1} << 31;
  write(guard, number(width, name == "abort" ? 0 : done));
  resume({});
  return true;
}

bool IrRunner::callExit(StringRef name, Values arguments) {
  using Scope = ExitHandler::Scope;
  if (name == "_ZSt9terminatev" || name == "__std_terminate" || name == "?terminate@@YAXXZ") {
    terminate();
  } else if (name == "__cxa_call_unexpected") {
    terminate(placeOf(arguments[0]).block);
  } else if (name == "_ZSt13set_terminatePFvvE") {
    resume(setTerminate(arguments[0]));
  } else if (name == "abort" || name == "__assert_fail") {
    end(core::Ending::Abort);
  } else if (name == "exit") {
    exitProgram(arguments[0]);
  } else if (name == "_exit" || name == "_Exit") {
    end(core::Ending::Exit,
        {terms.resize(terms.resize(arguments[0].bits, 8), 32), arguments[0].poison});
  } else if (name == "atexit" || name == "__cxa_atexit" || name == "__cxa_thread_atexit" ||
             name == "__tlregdtor") {
    atExit(arguments[0],
           name == "atexit" || name == "__cxa_atexit" ? Scope::Program : Scope::Thread,
           name.starts_with("__cxa") ? arguments[1] : Value{});
    resume(number(32, 0));
  } else {
    return false;
  }
  return true;
}

bool IrRunner::callText(const llvm::CallBase& call, StringRef name, Values arguments) {
  auto stream = [&](size_t index) {
    const llvm::GlobalVariable* variable = variableAt(placeOf(arguments[index]).block);
    if (!variable || (variable->getName() != "stdout" && variable->getName() != "stderr"))
      unsupported("a stream other than stdout and stderr");
    return variable->getName() == "stdout" ? core::standardOutput : core::standardError;
  };
  auto typed = [&](size_t first) {
    llvm::SmallVector<std::pair<core::Type, Value>> values;
    for (const llvm::Value* argument :
         llvm::drop_begin(call.args(), std::min<size_t>(first, call.arg_size()))) {
      llvm::Type* type = argument->getType();
      core::Type number = type->isIntegerTy(32) ? core::Type::I32 : core::Type::I64;
      number = type->isDoubleTy() ? core::Type::F64 : number;
      values.emplace_back(type->isPointerTy() ? core::Type::Ptr : number, scalar(argument));
    }
    return values;
  };
  // Where the libraries may differ in a result, there is none, and using it is unsupported.
  Lanes result;
  if (name == "printf") {
    result = {print(core::standardOutput, arguments[0], typed(1))};
  } else if (name == "fprintf") {
    result = {print(stream(0), arguments[1], typed(2))};
  } else if (name == "puts") {
    output(core::standardOutput, readString(arguments[0]) + "\n");
  } else if (name == "fputs") {
    output(stream(1), readString(arguments[0]));
  } else if (name == "putchar" || name == "putc" || name == "fputc") {
    output(name == "putchar" ? core::standardOutput : stream(1),
           std::string(1, printable(arguments[0])));
  } else if (name == "fwrite") {
    outputBytes(stream(3), arguments[0], sizeFrom(arguments[1]) * sizeFrom(arguments[2]));
  } else if (name == "strlen") {
    result = {number(64, readString(arguments[0]).size())};
  } else if (name == "strcmp") {
    result = {compareBytes(arguments[0], arguments[1], ~uint64_t{0}, true)};
  } else if (name == "memcmp" || name == "bcmp") {
    result = {compareBytes(arguments[0], arguments[1], sizeFrom(arguments[2]), false)};
  } else if (name != "fflush" && name != "setvbuf" && name != "setbuf") {
    return false;
  }
  resume(result);
  return true;
}

} // namespace unwindle::proof
