#include "oracle/core/builder.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace unwindle::core {

void Builder::splice(Block block) { std::ranges::move(block, std::back_inserter(*current)); }

Block Builder::block(Emit emit) {
  Block inner;
  llvm::SaveAndRestore outer(current, &inner);
  emit();
  return inner;
}

SlotId Builder::newSlot(std::string name, uint32_t size, uint32_t alignment) {
  return function.slots.add({std::move(name), size, alignment});
}

void Builder::assign(Register to, Operand from) {
  add(Compute{to, Operation::Copy, function.registers[to], from});
}

Register Builder::copy(Type type, Operand from) {
  Register to = newRegister(type);
  assign(to, from);
  return to;
}

Operand Builder::compute(Operation operation, Type type, Operand left, Operand right) {
  Type resultType = operation == Operation::Distance ? Type::I64 : type;
  Register result = newRegister(isComparison(operation) ? Type::Bool : resultType);
  add(Compute{result, operation, type, left, right});
  return result;
}

Operand Builder::convert(Type from, Type to, Operand value) {
  if (from == to)
    return value;
  if (value.kind == Operand::Kind::Constant && isInteger(from) && isInteger(to))
    return constant(to == Type::Bool ? static_cast<Value>(value.value != 0)
                                     : fromBits(to, value.value));
  // As a comparison, so that exploration sees which number would flip it.
  if (to == Type::Bool)
    return compute(Operation::NotEqual, from, value, constant(0));
  Register result = newRegister(to);
  add(Compute{result, Operation::Convert, from, value});
  return result;
}

Operand Builder::offset(Operand pointer, int64_t bytes) {
  if (bytes == 0)
    return pointer;
  if (pointer.kind == Operand::Kind::Slot && bytes > 0 &&
      pointer.value + bytes <= function.slots[SlotId{pointer.id}].size) {
    pointer.value += bytes;
    return pointer;
  }
  return offset(pointer, constant(bytes));
}

Operand Builder::offset(Operand pointer, Operand bytes) {
  return compute(Operation::Offset, Type::Ptr, pointer, bytes);
}

Operand Builder::isNull(Operand pointer) {
  return compute(Operation::Equal, Type::Ptr, pointer, constant(0));
}

Operand Builder::unlessNull(Operand pointer, llvm::function_ref<Operand()> convert) {
  Register result = copy(Type::Ptr, pointer);
  branch(isNull(pointer), [] {}, [&] { assign(result, convert()); });
  return result;
}

Operand Builder::logicalNot(Operand condition) {
  if (condition.kind == Operand::Kind::Constant)
    return constant(condition.value ^ 1);
  return compute(Operation::Equal, Type::Bool, condition, constant(0));
}

Operand Builder::load(Type type, Operand address) {
  Register result = newRegister(type);
  add(Load{result, address});
  return result;
}

Operand Builder::call(std::optional<Type> result, Operand callee, std::vector<Operand> arguments) {
  std::optional<Register> to = result ? std::optional(newRegister(*result)) : std::nullopt;
  add(Call{to, callee, std::move(arguments)});
  return to ? Operand(*to) : Operand();
}

Operand Builder::perform(Primitive primitive, std::vector<Operand> arguments) {
  std::optional<Type> result = describe(primitive).result;
  std::optional<Register> to = result ? std::optional(newRegister(*result)) : std::nullopt;
  add(Perform{to, primitive, std::move(arguments)});
  return to ? Operand(*to) : Operand();
}

void Builder::scope(llvm::function_ref<void(ScopeId)> body, bool kept) {
  auto id = static_cast<ScopeId>(scopeIsOwner.size());
  scopeIsOwner.push_back(false);
  uint32_t choicesBefore = choiceCount;
  Block inner = block([&] { body(id); });
  // The end of a scope tells the judge that the registers of a choice are dead.
  if (kept || scopeIsOwner[indexOf(id)] || choiceCount != choicesBefore)
    add(Scope{id, std::move(inner)});
  else
    splice(std::move(inner));
  choiceCount = choicesBefore;
}

void Builder::live(SlotId slot, ScopeId owner) {
  scopeIsOwner[indexOf(owner)] = true;
  add(Live{slot, owner});
}

CleanupId Builder::cleanup(RunsOn runsOn, ScopeId owner, Rule rule, ObjectName object, Emit body) {
  scopeIsOwner[indexOf(owner)] = true;
  CleanupId id{cleanupCount++};
  add(Cleanup{id, runsOn, owner, rule, std::move(object.text), block(body)});
  current->back().provenance.object = object.kind.value_or(kindOf(rule));
  return id;
}

void Builder::branch(Operand condition, Emit then, Emit otherwise) {
  Block first = block(then);
  Block second = block(otherwise);
  if (!first.empty() || !second.empty())
    add(If{condition, std::move(first), std::move(second)});
}

void Builder::repeatWhile(llvm::function_ref<Operand()> condition, Emit body) {
  LabelId done = newLabel();
  add(Loop{block([&] {
    branch(condition(), [] {}, [&] { add(Goto{done}); });
    body();
  })});
  add(Label{done});
}

void Builder::choose(Latitude latitude, llvm::ArrayRef<Emit> options, uint32_t usual) {
  Choose node{latitude, {}, {usual}};
  for (Emit option : options)
    node.options.push_back(block(option));
  ++choiceCount;
  add(std::move(node));
}

Register Builder::chooseFlag(Latitude latitude, bool usual) {
  Register flag = newRegister(Type::Bool);
  choose(latitude, {[&] { assign(flag, constant(0)); }, [&] { assign(flag, constant(1)); }},
         usual ? 1 : 0);
  return flag;
}

void Builder::unordered(bool interleaved, std::vector<Block> children) {
  std::erase_if(children, [](const Block& child) { return child.empty(); });
  if (children.size() > 1)
    add(Unordered{interleaved, std::move(children)});
  else if (children.size() == 1)
    splice(std::move(children[0]));
}

} // namespace unwindle::core
