// Microsoft's ABI: throwing, and the search through the pads for a handler. Filters run during the
// search, and a handler's parameter is made at its end, before anything is unwound.

#include "lowering/proof/ir/ir_runner.h"

#include <fmt/format.h>

namespace unwindle::proof {

using llvm::cast;
using llvm::dyn_cast;
using machine::unsupported;

namespace {

// Flags of a `catchpad`. A throw has the first two as well, for what a pointer points to.
constexpr uint64_t isConst = 1;
constexpr uint64_t isVolatile = 2;
constexpr uint64_t byReference = 8;
constexpr uint64_t onlyCxx = 64;

/// A row of one of the tables that describe a thrown type.
class Record {
public:
  explicit Record(const llvm::GlobalValue* symbol) {
    const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(symbol);
    if (!variable || !variable->hasInitializer())
      unsupported("a throw whose tables are not in the IR");
    row = variable->getInitializer();
  }
  explicit Record(const llvm::Constant* row) : row(row) {}

  const llvm::Constant* field(unsigned index) const {
    const llvm::Constant* found = row->getAggregateElement(index);
    if (!found)
      unsupported("a throw whose tables have an unknown form");
    return found;
  }
  int64_t number(unsigned index) const {
    const auto* integer = dyn_cast<llvm::ConstantInt>(field(index));
    if (!integer)
      unsupported("a throw whose tables have an unknown form");
    return integer->getSExtValue();
  }
  /// An address is given as its distance from the image's base.
  const llvm::GlobalValue* symbol(unsigned index) const {
    const llvm::Constant* part = field(index);
    while (llvm::isa<llvm::ConstantExpr>(part))
      part = cast<llvm::Constant>(part->getOperand(0));
    return dyn_cast<llvm::GlobalValue>(part);
  }

private:
  const llvm::Constant* row;
};

/// One type that a thrown object can be caught as.
struct Catchable {
  const llvm::GlobalValue* descriptor;
  int64_t offset;
  bool isVirtualBase;
  uint64_t size;
  const llvm::GlobalValue* copy;
};

std::vector<Catchable> catchablesOf(const llvm::GlobalValue* throwInfo) {
  Record list(Record(throwInfo).symbol(3));
  std::vector<Catchable> catchables;
  for (int64_t index = 0; index < list.number(0); ++index) {
    Record type(Record(list.field(1)).symbol(index));
    catchables.push_back({type.symbol(1), type.number(2), type.number(3) >= 0,
                          static_cast<uint64_t>(type.number(5)), type.symbol(6)});
  }
  return catchables;
}

bool isOfPointer(llvm::StringRef descriptor) { return descriptor.starts_with("??_R0P"); }

/// The core's name for a type descriptor. That of a pointer has the qualifiers of its target too.
std::string typeInfoFor(llvm::StringRef descriptor, uint64_t flags) {
  if (!isOfPointer(descriptor))
    flags = 0;
  if (!descriptor.consume_front("??_R0") || !descriptor.consume_back("@8"))
    return descriptor.str();
  return fmt::format("_ZTI{}{}.{}", (flags & isConst) != 0 ? "C" : "",
                     (flags & isVolatile) != 0 ? "V" : "", descriptor.str());
}

const llvm::Value* parentOf(const llvm::Value* pad) {
  const auto* dispatch = dyn_cast<llvm::CatchSwitchInst>(pad);
  return dispatch ? dispatch->getParentPad() : cast<llvm::FuncletPadInst>(pad)->getParentPad();
}

// Every edge that leaves a pad goes to one place. A cleanup that never ends has no `cleanupret`.
const llvm::BasicBlock* unwindDestinationOf(const llvm::Instruction* pad) {
  if (const auto* dispatch = dyn_cast<llvm::CatchSwitchInst>(pad))
    return dispatch->getUnwindDest();
  for (const llvm::User* user : pad->users())
    if (const auto* exit = dyn_cast<llvm::CleanupReturnInst>(user))
      return exit->getUnwindDest();
  for (const llvm::User* user : pad->users()) {
    const llvm::BasicBlock* destination = nullptr;
    if (const auto* invoke = dyn_cast<llvm::InvokeInst>(user))
      destination = invoke->getUnwindDest();
    else if (llvm::isa<llvm::CatchSwitchInst, llvm::CleanupPadInst>(user))
      destination = unwindDestinationOf(cast<llvm::Instruction>(user));
    if (destination && parentOf(&*destination->getFirstNonPHIIt()) != pad)
      return destination;
  }
  return nullptr;
}

uint32_t pointOfPad(const Body& body, const llvm::BasicBlock* block) {
  return block ? body.pointOf(&*block->getFirstNonPHIIt()) : none;
}

} // namespace

bool usesStructuredHandlers(const llvm::Function& function) {
  llvm::StringRef name = function.getPersonalityFn()->stripPointerCasts()->getName();
  if (name != "__C_specific_handler" && name != "__CxxFrameHandler3")
    unsupported("the personality " + name.str() + " on this target");
  return name == "__C_specific_handler";
}

void IrRunner::throwMicrosoft(Values arguments) {
  Block object = placeOf(arguments[0]).block;
  if (object == Block::None)
    return rethrow();
  sizeOf(object);
  Block info = placeOf(arguments[1]).block;
  std::vector<Catchable> catchables = catchablesOf(variableAt(info));
  llvm::StringRef name =
      catchables.empty() || !catchables[0].descriptor ? "" : catchables[0].descriptor->getName();
  std::optional<core::TypeId> type =
      interface.typeWithInfo(typeInfoFor(name, Record(variableAt(info)).number(0)));
  if (!type)
    unsupported("a throw of a type that only the IR knows");
  const llvm::GlobalValue* destructor = Record(variableAt(info)).symbol(1);
  addException(arguments[0], *type, destructor ? scalar(destructor) : number(64, 0));
  side->exceptions.back().detail = indexOf(info);
  raise(object);
}

/// Whether the frame's pads count for the exception.
bool IrRunner::sees(const Frame& searched, Block exception) {
  if (searched.role != Frame::Role::Body || !bodyOf(searched).function.hasPersonalityFn())
    return false;
  return usesStructuredHandlers(bodyOf(searched).function) || own.isAsynchronous ||
         !exceptionAt(exception).isStructured();
}

void IrRunner::searchFromCall() {
  Search& search = side->searches.back();
  const Frame& searched = side->frames[search.frame];
  search.cursor = none;
  search.count = 0;
  if (!sees(searched, search.exception))
    return;
  const Body& code = bodyOf(searched);
  if (searched.point == code.code.size())
    return;
  if (code.code[searched.point]->isEHPad())
    search.cursor = searched.point;
  else if (const auto* invoke = dyn_cast<llvm::InvokeInst>(code.code[searched.point]))
    search.cursor = pointOfPad(code, invoke->getUnwindDest());
  else if (own.isAsynchronous && exceptionAt(search.exception).isStructured() &&
           cast<llvm::CallBase>(code.code[searched.point])->doesNotThrow())
    unsupported("a structured exception under /EHa from a call that has no unwind edge");
}

/// The innermost C++ funclet that is running, if the next pad lies outside it. Only a rethrow
/// notices that it leaves a handler.
const llvm::Instruction* IrRunner::funcletThatIsLeft(const Search& search) {
  for (Site funclet : llvm::reverse(side->funclets)) {
    if (funclet.depth != search.frame)
      continue;
    const Body& code = bodyOf(side->frames[search.frame]);
    const llvm::Instruction* running = code.code[funclet.point];
    const llvm::Value* pad = search.cursor == none ? nullptr : code.code[search.cursor];
    while (pad && pad != running && !llvm::isa<llvm::ConstantTokenNone>(pad))
      pad = parentOf(pad);
    if (pad != running && !usesStructuredHandlers(code.function) &&
        (llvm::isa<llvm::CleanupPadInst>(running) || search.cause == Search::Cause::Rethrow))
      return running;
  }
  return nullptr;
}

void IrRunner::continueSearch() {
  for (;;) {
    Search& search = side->searches.back();
    bool isStructured = exceptionAt(search.exception).isStructured();
    const Frame& searched = side->frames[search.frame];
    const llvm::Instruction* left = funcletThatIsLeft(search);
    // The runtime first unwinds a rethrown exception to the edge of its handler.
    if (llvm::isa_and_nonnull<llvm::CatchPadInst>(left))
      return unwind({Exit::Kind::Relayed, none, search.frame, bodyOf(searched).pointOf(left)});
    if (left)
      return isStructured ? machine::undefined("a structured exception from a cleanup funclet")
                          : end(core::Ending::Terminate);
    if (search.cursor == none) {
      // The runtime aborts if what copies a parameter throws, and terminates if a destructor does.
      bool isCopying = searched.caller == Caller::Search &&
                       side->searches.end()[-2].found.kind == Exit::Kind::Unwind;
      if (isCopying || searched.caller == Caller::Unwinder)
        return unwind({.kind = Exit::Kind::Doomed, .frame = search.frame});
      if (searchLeavesFrame())
        return;
      searchFromCall();
      continue;
    }
    const Body& code = bodyOf(searched);
    const llvm::Instruction* pad = code.code[search.cursor];
    if (llvm::isa<llvm::LandingPadInst>(pad))
      unsupported("a landing pad on this target");
    const auto* dispatch = dyn_cast<llvm::CatchSwitchInst>(pad);
    if (!dispatch || search.count == dispatch->getNumHandlers()) {
      search.cursor = pointOfPad(code, unwindDestinationOf(pad));
      search.count = 0;
      continue;
    }
    uint32_t handler = pointOfPad(code, dispatch->handler_begin()[search.count++]);
    search.found = {Exit::Kind::Unwind, handler, search.frame, search.cursor};
    if (meetsHandler(*cast<llvm::CatchPadInst>(code.code[handler])))
      return;
  }
}

bool IrRunner::meetsHandler(const llvm::CatchPadInst& pad) {
  bool isExcept = usesStructuredHandlers(*pad.getFunction());
  if (pad.arg_size() != (isExcept ? 1 : 3) ||
      (!isExcept && !llvm::isa<llvm::ConstantInt>(pad.getArgOperand(1))) ||
      !llvm::isa<llvm::Constant>(pad.getArgOperand(0)))
    unsupported("a catchpad with these arguments");
  if (!isExcept)
    return meetsCxxHandler(pad);
  Search& search = side->searches.back();
  search.found.kind = Exit::Kind::Filtered;
  Value owner = number(64, search.frame + 1);
  if (llvm::isa<llvm::ConstantPointerNull>(pad.getArgOperand(0)))
    obeyFilter(number(32, 1));
  else
    call(functionAt(scalar(pad.getArgOperand(0))), {exceptionPointers(), owner}, Caller::Search);
  return true;
}

bool IrRunner::meetsCxxHandler(const llvm::CatchPadInst& pad) {
  Search search = side->searches.back();
  Exception exception = exceptionAt(search.exception);
  const llvm::Value* descriptor = pad.getArgOperand(0)->stripPointerCasts();
  uint64_t flags = cast<llvm::ConstantInt>(pad.getArgOperand(1))->getZExtValue();
  bool takesAll = llvm::isa<llvm::ConstantPointerNull>(descriptor);
  if (exception.isStructured() && (!takesAll || (flags & onlyCxx) != 0))
    return false;
  if (takesAll) {
    unwind(search.found);
    return true;
  }

  // The compiler describes what the case throws, and the interface what the environment does.
  core::TypeId handler = interface.handlerWithInfo(typeInfoFor(descriptor->getName(), flags));
  const core::ExceptionType& type = interface.program.types[handler];
  if (type.isPointer && (flags & byReference) != 0)
    unsupported("catching a pointer by reference in Microsoft's ABI, in a proof,");
  Value object;
  uint64_t size = interface.program.shapes[type.shape].size;
  Block copy = type.copy ? blockIn(Space::Function, indexOf(*type.copy)) : Block::None;
  if (exception.detail != none) {
    std::vector<Catchable> catchables = catchablesOf(variableAt(Block{exception.detail}));
    auto found = std::ranges::find(catchables, descriptor, &Catchable::descriptor);
    uint64_t qualifiers = Record(variableAt(Block{exception.detail})).number(0);
    if (found == catchables.end() || (qualifiers & ~flags & (isConst | isVolatile)) != 0)
      return false;
    if (found->isVirtualBase && isTakenBy(exception.object, handler)) {
      object = adjust(exception.object, handler);
    } else if (type.isPointer) {
      Place target = placeOf(read({exception.object}, 8));
      object = target.block == Block::None ? number(64, 0) : pointerTo(target + found->offset);
    } else {
      object = pointerTo({exception.object, found->offset});
    }
    size = found->size;
    copy = found->copy ? own.blocks.lookup(found->copy) : Block::None;
  } else if (isTakenBy(exception.object, handler)) {
    // This also settles its type, as the core does, even for a handler with no parameter.
    object = adjust(exception.object, handler);
  } else {
    return false;
  }

  const auto* parameter = dyn_cast<llvm::AllocaInst>(pad.getArgOperand(2)->stripPointerCasts());
  if (parameter) {
    const Body& code = bodyOf(side->frames[search.frame]);
    const Body::Slot* slot = code.slotAt(code.numberOf(parameter));
    if (!slot || !isLive(stackBlock(search.frame, code.indexOf(*slot))))
      unsupported("a handler's parameter that has no storage during the search");
    Value target = pointerTo({stackBlock(search.frame, code.indexOf(*slot))});
    if ((flags & byReference) != 0 || type.isPointer) {
      write(locate(target, 8, true), object);
    } else if (copy == Block::None) {
      copyBytes(target, object, size);
    } else {
      // A class with virtual bases is told that it is the whole object.
      Value arguments[] = {target, object, number(32, 1)};
      const core::Stub* stub = interface.stubAt(copy);
      call(copy, Values(arguments).take_front(stub ? stub->signature.parameters.size() : 3),
           Caller::Search);
      return true;
    }
  }
  unwind(search.found);
  return true;
}

void IrRunner::searchReturned(Values result) {
  if (side->searches.back().found.kind == Exit::Kind::Unwind)
    return unwind(side->searches.back().found);
  if (result.size() != 1 || terms.widthOf(result[0].bits) != 32)
    unsupported("a filter that does not give an int");
  obeyFilter(result[0]);
}

} // namespace unwindle::proof
