#include "lowering/reference/prototype.h"

#include "oracle/core/validate.h"

namespace unwindle::reference {

using convention::ArgumentLocation;
using core::ParameterKind;
using core::Type;
using llvm::Attribute;

namespace {

llvm::Type* pieceType(const core::Shape& shape, uint32_t offset, ArgumentLocation::Kind kind,
                      llvm::LLVMContext& context) {
  if (kind != ArgumentLocation::Kind::Vector)
    return llvm::Type::getIntNTy(context, 8 * std::min(8U, shape.size - offset));
  auto holds = [&](uint32_t at, Type type) {
    return llvm::any_of(shape.cells, [&](const core::Cell& cell) {
      return cell.offset == at && cell.type == type;
    });
  };
  if (holds(offset, Type::F64))
    return typeFor(Type::F64, context);
  llvm::Type* single = typeFor(Type::F32, context);
  return holds(offset + 4, Type::F32) ? llvm::FixedVectorType::get(single, 2) : single;
}

llvm::AttributeSet objectInMemory(Attribute::AttrKind kind, const core::Shape& shape,
                                  llvm::LLVMContext& context) {
  llvm::Type* bytes = llvm::ArrayType::get(typeFor(Type::U8, context), shape.size);
  return llvm::AttributeSet::get(
      context,
      llvm::AttrBuilder(context).addTypeAttr(kind, bytes).addAlignmentAttr(shape.alignment));
}

llvm::AttributeSet extensionOf(std::optional<Type> type, llvm::LLVMContext& context) {
  if (!type || !core::isInteger(*type) || core::sizeOf(*type) >= 4)
    return {};
  return llvm::AttributeSet().addAttribute(context, core::isSigned(*type) ? Attribute::SExt
                                                                          : Attribute::ZExt);
}

} // namespace

Prototype::Prototype(const core::Function& function, llvm::LLVMContext& context)
    : context(context) {
  for (Type each : core::typeOf(function).parameters) {
    order.push_back(carried.size());
    carried.push_back({each, extensionOf(each, context)});
  }
  complete(function.result);
}

Prototype::Prototype(const core::Signature& signature, const core::Program& program,
                     llvm::LLVMContext& context)
    : context(context) {
  convention::Convention convention = convention::conventionOf(signature, program);
  bool buildsResult = signature.result.kind == ParameterKind::Object;
  if (buildsResult) {
    plain = false;
    returnsPieces = convention.result.isDirect;
    carried.push_back(
        returnsPieces
            ? carry(signature.result, convention.result, program)
            : Carried{Type::Ptr, objectInMemory(Attribute::StructRet,
                                                program.shapes[*signature.result.shape], context)});
  }
  for (auto [param, passing] : llvm::zip(signature.parameters, convention.parameters)) {
    order.push_back(carried.size());
    carried.push_back(carry(param, passing, program));
  }
  if (buildsResult && !returnsPieces)
    order.insert(order.begin() + convention.resultAddress.index, 0);
  complete(core::typeOf(signature).result);
}

Prototype::Carried Prototype::carry(const core::Parameter& param,
                                    const convention::Passing& passing,
                                    const core::Program& program) {
  plain &= param.skew == 0 && !passing.isDirect;
  Type type = param.kind == ParameterKind::Scalar ? param.type : Type::Ptr;
  if (!passing.isDirect)
    return {type, extensionOf(type, context), param.skew};
  const core::Shape& shape = program.shapes[*param.shape];
  if (passing.places[0].kind == ArgumentLocation::Kind::Stack && !core::isWindows(program.platform))
    return {type, objectInMemory(Attribute::ByVal, shape, context)};
  Carried object{.type = type, .inRegisters = &shape};
  for (uint32_t offset : {0, 8})
    if (ArgumentLocation::Kind kind = passing.places[offset / 8].kind;
        kind != ArgumentLocation::Kind::Nowhere)
      object.pieces.push_back({pieceType(shape, offset, kind, context), offset});
  return object;
}

void Prototype::complete(std::optional<Type> result) {
  std::vector<llvm::Type*> types;
  std::vector<llvm::AttributeSet> sets;
  for (size_t index : order) {
    const Carried& each = carried[index];
    if (!each.inRegisters)
      types.push_back(typeFor(each.type, context));
    for (const Piece& piece : each.pieces)
      types.push_back(piece.type);
    sets.resize(types.size(), each.attributes);
  }
  llvm::Type* returned = typeFor(result, context);
  if (returnsPieces && !carried[0].pieces.empty()) {
    const std::vector<Piece>& pieces = carried[0].pieces;
    returned =
        pieces.size() == 1 ? pieces[0].type : llvm::StructType::get(pieces[0].type, pieces[1].type);
  }
  type = llvm::FunctionType::get(returned, types, /*isVarArg=*/false);
  attributes = llvm::AttributeList::get(context, {}, extensionOf(result, context), sets);
}

llvm::Function* Prototype::declare(llvm::Module& module, const std::string& name) const {
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  function->setAttributes(attributes);
  for (llvm::Argument& argument : function->args())
    argument.setName(fmt::format("argument.{}", argument.getArgNo()));
  return function;
}

Value* Prototype::call(Emitter& out, Value* callee, const Values& arguments, EmitCall emit) const {
  Values passed;
  for (size_t index : order) {
    const Carried& each = carried[index];
    if (!each.inRegisters)
      passed.push_back(out.offset(arguments[index], each.skew));
    for (auto [type, offset] : each.pieces)
      passed.push_back(
          out.CreateAlignedLoad(type, out.offset(arguments[index], offset), llvm::Align(1)));
  }
  llvm::CallBase* returned =
      emit ? emit({type, callee}, passed) : out.CreateCall(type, callee, passed);
  returned->setAttributes(attributes);
  if (returnsPieces)
    for (auto [index, piece] : llvm::enumerate(carried[0].pieces)) {
      Value* part =
          carried[0].pieces.size() == 1 ? returned : out.CreateExtractValue(returned, index);
      out.CreateAlignedStore(part, out.offset(arguments[0], piece.offset), llvm::Align(1));
    }
  return returned;
}

void Prototype::forward(Emitter& out, const Prototype& inner, Value* callee) const {
  Values passed(carried.size());
  for (auto [index, each] : llvm::enumerate(carried))
    if (const core::Shape* shape = each.inRegisters)
      passed[index] = out.variable(fmt::format("object.{}", index), out.bytes(shape->size),
                                   llvm::Align(shape->alignment));
  llvm::Argument* next = out.function.arg_begin();
  for (size_t index : order) {
    if (!carried[index].inRegisters)
      passed[index] = out.offset(next++, -int64_t{carried[index].skew});
    for (const Piece& piece : carried[index].pieces)
      out.CreateAlignedStore(next++, out.offset(passed[index], piece.offset), llvm::Align(1));
  }
  Value* returned = inner.call(out, callee, passed);
  if (returnsPieces)
    for (auto [index, piece] : llvm::enumerate(carried[0].pieces)) {
      Value* part =
          out.CreateAlignedLoad(piece.type, out.offset(passed[0], piece.offset), llvm::Align(1));
      Value* sofar = index == 0 ? llvm::PoisonValue::get(type->getReturnType()) : returned;
      returned = carried[0].pieces.size() == 1 ? part : out.CreateInsertValue(sofar, part, index);
    }
  out.giveBack(returned);
}

} // namespace unwindle::reference
