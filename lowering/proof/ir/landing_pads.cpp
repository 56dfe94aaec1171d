// The Itanium ABI: `invoke`, `landingpad`, `resume` and the `__cxa_` functions.

#include "lowering/proof/ir/ir_runner.h"

namespace unwindle::proof {

using core::Origin;
using llvm::dyn_cast;
using machine::undefined;
using machine::unsupported;

namespace {

// An exception's `detail` is the type of the clause that took it at its last landing pad, or this.
constexpr uint32_t takenByAll = none - 1;
constexpr uint32_t filterSelector = none;
/// The pointer that a landing pad gets is to a header before the object.
constexpr int64_t headerOffset = -32;

} // namespace

bool IrRunner::callItanium(llvm::StringRef name, Values arguments) {
  auto caughtObject = [&] {
    Place header = placeOf(arguments[0]);
    if (header.offset != headerOffset)
      undefined("a handler begins with a pointer that is not from a landing pad");
    return header.block;
  };
  auto adjusted = [&](Block object) {
    uint32_t handler = exceptionAt(object).detail;
    return adjust(object,
                  handler >= takenByAll ? std::nullopt : std::optional(core::TypeId{handler}));
  };
  if (name == "__cxa_allocate_exception") {
    resume(pointerTo(
        {allocate(terms.resize(defined(arguments[0], "a size that is"), 64), Origin::Exception)}));
  } else if (name == "__cxa_free_exception") {
    if (llvm::is_contained(
            llvm::map_range(side->exceptions, [](const Exception& each) { return each.object; }),
            placeOf(arguments[0]).block))
      undefined("an exception is freed after it was thrown");
    deallocate(arguments[0], Origin::Exception);
    resume({});
  } else if (name == "__cxa_throw") {
    const llvm::GlobalVariable* info = variableAt(placeOf(arguments[1]).block);
    std::optional<core::TypeId> type =
        info ? interface.typeWithInfo(info->getName()) : std::nullopt;
    if (!type)
      unsupported("a throw of a type that only the IR knows");
    Block object = placeOf(arguments[0]).block;
    if (const Allocation* storage = allocationOf(object);
        !storage || storage->origin != indexOf(Origin::Exception))
      undefined(
          "a throw of an object that is not from __cxa_allocate_exception, or has been freed");
    addException(arguments[0], *type, arguments[2]);
    raise(object);
  } else if (name == "__cxa_rethrow") {
    rethrow();
  } else if (name == "__cxa_get_exception_ptr") {
    resume(adjusted(caughtObject()));
  } else if (name == "__cxa_begin_catch") {
    Block object = caughtObject();
    beginCatch(object);
    resume(adjusted(object));
  } else if (name == "__cxa_end_catch") {
    if (!endCatch(Caller::Code))
      resume({});
  } else if (name == "_ZSt19uncaught_exceptionsv") {
    resume(number(32, side->inFlight.size()));
  } else {
    return callExceptionPointer(name, arguments);
  }
  return true;
}

// libstdc++'s `exception_ptr` holds only the address of the object.
bool IrRunner::callExceptionPointer(llvm::StringRef name, Values arguments) {
  auto held = [&] { return placeOf(read(locate(arguments[0], 8), 8)).block; };
  if (name == "_ZSt17current_exceptionv") {
    write(locate(arguments[0], 8, true), currentException());
    if (!side->caught.empty())
      ++exceptionAt(side->caught.back()).references;
    resume({});
  } else if (name == "_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv") {
    if (held() != Block::None)
      ++exceptionAt(held()).references;
    resume({});
  } else if (name == "_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv") {
    if (held() == Block::None || !release(held(), Caller::Code))
      resume({});
  } else if (name == "_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE") {
    // This flight has a header apart from the object, and Clang finds a thrown pointer by that.
    for (core::TypeId type : pathContext.typeSets[exceptionAt(held()).types])
      if (interface.program.types[type].isPointer)
        unsupported("a pointer as an exception that rethrow_exception throws, in a proof,");
    raise(held());
  } else {
    return false;
  }
  return true;
}

// Each function has a table of its own, so a selector means nothing in another.
Value IrRunner::selectorFor(const llvm::Value* typeInfo, const llvm::Function* function) {
  const auto* symbol = dyn_cast<llvm::GlobalValue>(typeInfo->stripPointerCasts());
  uint32_t first = (numberOf(own.blocks.lookup(function)) % 0x4000) << 16;
  return number(32, first + (symbol ? numberOf(own.blocks.lookup(symbol)) + 2 : 1));
}

/// What the pad gets, if the unwinder stops at it. That is 0 for a cleanup.
std::optional<uint32_t> IrRunner::selectorAt(const llvm::LandingPadInst& pad, Block exception) {
  exceptionAt(exception).detail = takenByAll;
  for (unsigned index = 0; index < pad.getNumClauses(); ++index) {
    const llvm::Value* clause = pad.getClause(index)->stripPointerCasts();
    if (pad.isFilter(index)) {
      if (clause->getType()->getArrayNumElements() != 0)
        unsupported("a dynamic exception specification");
      return filterSelector;
    }
    if (!llvm::isa<llvm::ConstantPointerNull>(clause)) {
      core::TypeId handler = interface.handlerWithInfo(clause->getName());
      if (!isTakenBy(exception, handler))
        continue;
      exceptionAt(exception).detail = indexOf(handler);
    }
    return terms.valueOf(selectorFor(clause, pad.getFunction()).bits);
  }
  exceptionAt(exception).detail = none;
  return pad.isCleanup() ? std::optional(0U) : std::nullopt;
}

void IrRunner::beginSearch(Block exception, Search::Cause cause) {
  if (hasMicrosoftAbi(interface.program.platform)) {
    side->searches.push_back({exception, cause, depth()});
    searchFromCall();
    return continueSearch();
  }
  // The environment catches what leaves an open entry. Any other needs a handler to be unwound.
  for (const Frame& searched : llvm::reverse(side->frames)) {
    if (searched.caller == Caller::Entry && !entry.isMain)
      return unwindToLandingPad(exception);
    if (searched.role == Frame::Role::Body)
      if (const auto* invoke = dyn_cast<llvm::InvokeInst>(bodyOf(searched).code[searched.point]);
          invoke && invoke->getUnwindDest()->isLandingPad() &&
          selectorAt(*invoke->getLandingPadInst(), exception).value_or(0) != 0)
        return unwindToLandingPad(exception);
    if (searched.caller == Caller::Terminate)
      undefined("an exception from a terminate handler");
    if (searched.caller != Caller::Code)
      break;
  }
  terminate(exception);
}

void IrRunner::requireMayUnwind(const llvm::CallBase& call, Block exception) {
  if (call.doesNotThrow() && !exceptionAt(exception).isStructured())
    undefined("an exception from a call that is marked nounwind");
}

bool IrRunner::unwindOutOfFrame(Block exception) {
  if (frame().role == Frame::Role::Body && body().function.doesNotThrow() &&
      !exceptionAt(exception).isStructured())
    undefined("an exception leaves a function that is marked nounwind");
  if (frame().caller == Caller::Entry && !entry.isMain) {
    entryThrew();
    return false;
  }
  if (frame().caller != Caller::Code && frame().caller != Caller::Search)
    undefined("an exception passes the handler that was found for it");
  if (popFrame() == Caller::Search)
    drop(endSearch().exception);
  return true;
}

void IrRunner::unwindToLandingPad(Block exception) {
  do {
    if (frame().role != Frame::Role::Body)
      continue;
    const auto& call = llvm::cast<llvm::CallBase>(current());
    requireMayUnwind(call, exception);
    const auto* invoke = dyn_cast<llvm::InvokeInst>(&call);
    if (!invoke)
      continue;
    llvm::StringRef personality =
        body().function.getPersonalityFn()->stripPointerCasts()->getName();
    if (!invoke->getUnwindDest()->isLandingPad() || !personality.starts_with("__gxx_personality_"))
      unsupported("the personality " + personality.str() + " on this target");
    const llvm::LandingPadInst* pad = invoke->getLandingPadInst();
    if (std::optional<uint32_t> selector = selectorAt(*pad, exception)) {
      if (shapeOf(pad->getType()).size() != 2)
        unsupported("a landing pad that gives other than a pointer and a selector");
      jump(pad->getParent());
      assign(pad, {pointerTo({exception, headerOffset}), number(32, *selector)});
      return advance();
    }
  } while (unwindOutOfFrame(exception));
}

void IrRunner::executeResume(const llvm::ResumeInst& instruction) {
  Place header = placeOf(scalar(instruction.getValue()));
  if (header.offset != headerOffset || side->inFlight.empty() ||
      side->inFlight.back() != header.block)
    undefined("resuming an exception that is not the one in flight");
  // LLVM lets it go on to the callers. A real unwinder has settled on this frame by now.
  if (exceptionAt(header.block).detail != none)
    doubt = "an exception is resumed after a clause of its landing pad has taken it";
  if (unwindOutOfFrame(header.block))
    unwindToLandingPad(header.block);
}

} // namespace unwindle::proof
