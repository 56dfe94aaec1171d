// A module's symbols and frames, as a side of a proof.

#include "lowering/proof/ir/ir_runner.h"

#include <llvm/Demangle/Demangle.h>

namespace unwindle::proof {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Microsoft's type descriptors can be written, but only the runtime does that.
bool isConstant(const llvm::GlobalVariable& variable) {
  return variable.isConstant() || variable.getName().starts_with("??_R0");
}

constexpr llvm::StringLiteral epochName = "_Init_thread_epoch";

bool isStream(llvm::StringRef name) { return name == "stdout" || name == "stderr"; }

bool hasImage(const llvm::GlobalVariable& variable, const core::Global* shared) {
  if (variable.hasInitializer())
    return true;
  return shared ? !shared->readOnly
                : isStream(variable.getName()) || variable.getName() == epochName;
}

} // namespace

IrProgram::IrProgram(const llvm::Module& module, const Interface& interface)
    : module(module), isAsynchronous(module.getModuleFlag("eh-asynch") != nullptr) {
  uint32_t next = std::max(interface.program.functions.size(), interface.program.globals.size());
  for (const llvm::GlobalObject& object : module.global_objects()) {
    Space space = isa<llvm::Function>(object) ? Space::Function : Space::Global;
    Block block = interface.blockOf(llvm::GlobalValue::dropLLVMManglingEscape(object.getName()));
    // Constants with no linkage, such as literals, are numbered by each side for itself.
    if (spaceOf(block) != space || object.hasPrivateLinkage() ||
        (interface.stubAt(block) && !object.isDeclarationForLinker()))
      block = blockIn(space, next++);
    blocks[&object] = block;
    symbols[block] = &object;
    if (const auto* variable = dyn_cast<llvm::GlobalVariable>(&object);
        variable && !isConstant(*variable) && !variable->getName().starts_with("llvm.") &&
        hasImage(*variable, interface.globalAt(block)))
      mutableGlobals.push_back(block);
  }
  for (const llvm::GlobalAlias& alias : module.aliases())
    if (const auto* target =
            dyn_cast<llvm::GlobalObject>(alias.getAliasee()->stripPointerCasts())) {
      Block block = blocks.lookup(target);
      blocks[&alias] = block;
      if (Block named = interface.blockOf(alias.getName()); spaceOf(named) == Space::Function)
        symbols[named] = target;
    }
  for (core::GlobalId id : interface.code.observedGlobals)
    if (Block block = blockIn(Space::Global, indexOf(id)); !symbols.contains(block))
      mutableGlobals.push_back(block);

  std::multimap<uint64_t, Block> constructors;
  if (const llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
      list && list->hasInitializer())
    for (const llvm::Use& item : list->getInitializer()->operands())
      if (const auto* row = dyn_cast<llvm::ConstantStruct>(item.get()))
        constructors.emplace(llvm::cast<llvm::ConstantInt>(row->getOperand(0))->getZExtValue(),
                             blocks.lookup(dyn_cast<llvm::GlobalValue>(row->getOperand(1))));
  llvm::append_range(startups, llvm::make_second_range(constructors));
}

std::unique_ptr<Runner> IrProgram::runner(PathContext& pathContext, Side which,
                                          const core::Entry& entry, Options& /*options*/) {
  return std::make_unique<IrRunner>(pathContext, which, entry, *this);
}

Body& IrProgram::bodyAt(Block function) {
  std::unique_ptr<Body>& body = bodies[function];
  if (!body)
    body = std::make_unique<Body>(*llvm::cast<llvm::Function>(symbols.lookup(function)));
  return *body;
}

const llvm::GlobalVariable* IrRunner::variableAt(Block block) const {
  return llvm::dyn_cast_or_null<llvm::GlobalVariable>(own.symbols.lookup(block));
}

std::optional<Block> IrRunner::startup(uint32_t index) {
  if (index == 0 && own.module.getNamedGlobal("llvm.global_dtors"))
    machine::unsupported("llvm.global_dtors");
  return index < own.startups.size() ? std::optional(own.startups[index]) : std::nullopt;
}

void IrRunner::forgetDeadRegisters() {
  auto liveIn = [&](uint32_t level) -> const llvm::BitVector& {
    bool isInCall =
        level + 1 < side->frames.size() && side->frames[level + 1].caller != Caller::Unwinder;
    return bodyOf(side->frames[level]).liveAt(side->frames[level].point, isInCall);
  };
  auto isBody = [&](uint32_t level) { return side->frames[level].role == Frame::Role::Body; };
  std::erase_if(side->cells.all, [&](const Cell& cell) {
    return cell.key.kind() == Kind::Register && isBody(cell.key.owner()) &&
           !liveIn(cell.key.owner()).test(cell.key.index() / laneLimit);
  });
  // Nothing can read a slot that no later instruction names, no pointer leads to, and the
  // environment no longer knows.
  std::optional<llvm::SmallVector<Block, 16>> referenced;
  auto isUnreachable = [&](Block block) {
    if (spaceOf(block) != Space::Stack || !isBody(depthOf(block)))
      return false;
    const Body::Slot& slot = bodyOf(side->frames[depthOf(block)]).slots[slotOf(block)];
    if (slot.escapes || liveIn(depthOf(block)).test(slot.number) || hasEscaped(block))
      return false;
    if (!referenced)
      referenced = referencedBlocks();
    return !llvm::is_contained(*referenced, block);
  };
  llvm::SmallVector<Block, 8> unreachable;
  for (const Cell& cell : side->cells.between({Kind::Started, 0}, {Kind::Size, 0}))
    if (Block block{cell.key.owner()}; isUnreachable(block))
      unreachable.push_back(block);
  for (Block block : unreachable) {
    side->cells.erase({Kind::Started, block});
    side->cells.eraseAll(Kind::Memory, block);
  }
}

void IrRunner::describeProgress(llvm::SmallVectorImpl<uint32_t>& progress) {
  for (const Frame& each : side->frames)
    progress.push_back(each.point);
}

uint64_t IrRunner::slotSize(Block block) {
  const Frame& owner = side->frames[depthOf(block)];
  // A stub's frame holds the objects that came in registers.
  if (owner.role != Frame::Role::Body)
    return 16;
  const Body::Slot& slot = bodyOf(owner).slots[slotOf(block)];
  if (!slot.hasMarkers)
    return slot.size;
  const Value* started = side->cells.find({Kind::Started, block});
  return started && pathContext.decide(started->bits) ? slot.size : 0;
}

Runner::GlobalInfo IrRunner::describeGlobal(Block block) {
  const llvm::GlobalVariable* variable = variableAt(block);
  if (const core::Global* shared = interface.globalAt(block);
      shared && (!variable || !variable->hasInitializer()))
    return {shared->size, shared->readOnly};
  if (!hasImage(*variable, nullptr))
    machine::unsupported("the variable " + llvm::demangle(variable->getName()) +
                         ", which only the IR knows,");
  if (variable->isInterposable())
    machine::unsupported("a variable that another file may replace");
  llvm::Type* type = variable->getValueType();
  return {type->isSized() ? layout.getTypeAllocSize(type).getFixedValue() : 0,
          isConstant(*variable)};
}

std::optional<std::string> IrRunner::foreignNameOf(Block block) {
  const llvm::GlobalValue* symbol = own.symbols.lookup(block);
  if (symbol && symbol->hasLocalLinkage() && isa<llvm::Function>(symbol))
    machine::unsupported("giving away the address of an internal function");
  return symbol && (isa<llvm::Function>(symbol) || !symbol->hasLocalLinkage())
             ? std::optional(symbol->getName().str())
             : std::nullopt;
}

void IrRunner::writeImage(Block global, Cells& cells) {
  const llvm::GlobalVariable* variable = variableAt(global);
  Key start(Kind::Memory, global);
  if (variable && variable->hasInitializer())
    writeConstant(variable->getInitializer(), {global}, cells);
  else if (variable && isStream(variable->getName()))
    cells.set(start, pointerTo({global}));
  else if (const core::Global* shared = interface.globalAt(global))
    writeImageOf(*shared, global, cells, Interface::blockOfSymbol);
  else
    cells.set(start, number(32, INT32_MIN)); // The epoch in which a thread starts.
}

void IrRunner::writeConstant(const llvm::Constant* constant, Place place, Cells& cells) {
  llvm::Type* type = constant->getType();
  if (auto* record = dyn_cast<llvm::StructType>(type)) {
    for (auto [index, offset] : llvm::enumerate(layout.getStructLayout(record)->getMemberOffsets()))
      writeConstant(constant->getAggregateElement(index), place + offset.getFixedValue(), cells);
  } else if (type->isArrayTy()) {
    uint64_t step = layout.getTypeAllocSize(type->getArrayElementType());
    for (uint64_t index = 0; index < type->getArrayNumElements(); ++index)
      writeConstant(constant->getAggregateElement(index), place + (index * step), cells);
  } else {
    for (auto [lane, value] : llvm::zip(shapeOf(type), lanesOfConstant(constant)))
      cells.set({Kind::Memory, place.block, place.offset + lane.offset},
                {terms.resize(value.bits, llvm::alignTo(lane.width, 8)), value.poison});
  }
}

} // namespace unwindle::proof
