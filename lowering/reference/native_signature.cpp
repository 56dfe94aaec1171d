#include "lowering/reference/native_signature.h"

#include "oracle/core/validate.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::reference {

using convention::ArgumentLocation;
using core::ParameterKind;
using core::Type;

namespace {

std::string pieceType(const core::Shape& shape, uint32_t offset, ArgumentLocation::Kind kind) {
  if (kind != ArgumentLocation::Kind::Vector)
    return fmt::format("i{}", 8 * std::min(8U, shape.size - offset));
  auto holds = [&](uint32_t at, Type type) {
    return llvm::any_of(shape.cells, [&](const core::Cell& cell) {
      return cell.offset == at && cell.type == type;
    });
  };
  if (holds(offset, Type::F64))
    return "double";
  return holds(offset + 4, Type::F32) ? "<2 x float>" : "float";
}

std::string objectInMemory(std::string_view attribute, const core::Shape& shape) {
  return fmt::format(" {}([{} x i8]) align {}", attribute, shape.size, shape.alignment);
}

} // namespace

std::string_view attributesOf(Type type) {
  if (!core::isInteger(type) || core::sizeOf(type) >= 4)
    return "";
  return core::isSigned(type) ? " signext" : " zeroext";
}

std::string parameterText(Type type) {
  return fmt::format("{}{}", typeName(type), attributesOf(type));
}

std::string resultText(std::optional<Type> type) {
  return fmt::format("{} {}", type ? attributesOf(*type) : "", typeName(type));
}

NativeSignature::NativeSignature(const core::Signature& signature, const core::Program& program)
    : result(core::typeOf(signature).result) {
  convention::Convention convention = convention::conventionOf(signature, program);
  bool buildsResult = signature.result.kind == ParameterKind::Object;
  if (buildsResult) {
    plain = false;
    returnsPieces = convention.result.isDirect;
    carried.push_back(
        returnsPieces
            ? carry(signature.result, convention.result, program)
            : Carried{Type::Ptr, objectInMemory("sret", program.shapes[*signature.result.shape])});
  }
  for (auto [param, passing] : llvm::zip(signature.parameters, convention.parameters)) {
    order.push_back(carried.size());
    carried.push_back(carry(param, passing, program));
  }
  if (buildsResult && !returnsPieces)
    order.insert(order.begin() + convention.resultAddress.index, 0);
}

NativeSignature::Carried NativeSignature::carry(const core::Parameter& param,
                                                const convention::Passing& passing,
                                                const core::Program& program) {
  plain &= param.skew == 0 && !passing.isDirect;
  Type type = param.kind == ParameterKind::Scalar ? param.type : Type::Ptr;
  if (!passing.isDirect)
    return {type, std::string(attributesOf(type)), param.skew};
  const core::Shape& shape = program.shapes[*param.shape];
  if (passing.places[0].kind == ArgumentLocation::Kind::Stack && !core::isWindows(program.platform))
    return {type, objectInMemory("byval", shape)};
  Carried object{.type = type, .inRegisters = &shape};
  for (uint32_t offset : {0, 8})
    if (ArgumentLocation::Kind kind = passing.places[offset / 8].kind;
        kind != ArgumentLocation::Kind::Nowhere)
      object.pieces.push_back({pieceType(shape, offset, kind), offset});
  return object;
}

std::string NativeSignature::resultType() const {
  if (!returnsPieces || carried[0].pieces.empty())
    return resultText(result);
  const std::vector<Piece>& pieces = carried[0].pieces;
  return pieces.size() == 1 ? pieces[0].type
                            : fmt::format("{{ {}, {} }}", pieces[0].type, pieces[1].type);
}

std::string NativeSignature::header(const std::string& name) const {
  std::vector<std::string> parameters;
  for (size_t index : order) {
    const Carried& each = carried[index];
    if (!each.inRegisters)
      parameters.push_back(
          fmt::format("{}{} %argument.{}", typeName(each.type), each.attributes, index));
    for (const Piece& piece : each.pieces)
      parameters.push_back(fmt::format("{} %argument.{}.{}", piece.type, index, piece.offset));
  }
  return fmt::format("{} {}({})", resultType(), name, llvm::join(parameters, ", "));
}

std::string NativeSignature::call(Text& text, const std::string& callee,
                                  const std::vector<std::string>& arguments, EmitCall emit) const {
  std::vector<std::string> passed;
  for (size_t index : order) {
    const Carried& each = carried[index];
    if (!each.inRegisters)
      passed.push_back(fmt::format("{}{} {}", typeName(each.type), each.attributes,
                                   text.offset(arguments[index], each.skew)));
    for (const Piece& piece : each.pieces)
      passed.push_back(piece.type + " " +
                       text.value("load {}, ptr {}, align 1", piece.type,
                                  text.offset(arguments[index], piece.offset)));
  }
  std::string returned =
      emit(resultType(), fmt::format("{}({})", callee, llvm::join(passed, ", ")));
  if (!returnsPieces)
    return returned;
  for (auto [index, piece] : llvm::enumerate(carried[0].pieces)) {
    std::string part = carried[0].pieces.size() == 1
                           ? returned
                           : text.value("extractvalue {} {}, {}", resultType(), returned, index);
    text.line("store {} {}, ptr {}, align 1", piece.type, part,
              text.offset(arguments[0], piece.offset));
  }
  return "";
}

void NativeSignature::forward(Text& text, EmitCall emit, const std::string& callee) const {
  std::vector<std::string> passed;
  for (auto [index, each] : llvm::enumerate(carried)) {
    std::string argument = fmt::format("%argument.{}", index);
    if (each.inRegisters)
      text.storage(argument, each.inRegisters->size, each.inRegisters->alignment);
    if (index != 0 || !returnsPieces)
      for (const Piece& piece : each.pieces)
        text.line("store {} {}.{}, ptr {}, align 1", piece.type, argument, piece.offset,
                  text.offset(argument, piece.offset));
    passed.push_back(parameterText(each.type) + " " + text.offset(argument, -int64_t{each.skew}));
  }
  std::string returned =
      emit(resultText(result), fmt::format("{}({})", callee, llvm::join(passed, ", ")));
  if (!returnsPieces || carried[0].pieces.empty())
    return text.line("ret {} {}", typeName(result), returned);
  returned = "poison";
  for (auto [index, piece] : llvm::enumerate(carried[0].pieces)) {
    std::string part = text.value("load {}, ptr {}, align 1", piece.type,
                                  text.offset("%argument.0", piece.offset));
    returned = carried[0].pieces.size() == 1
                   ? part
                   : text.value("insertvalue {} {}, {} {}, {}", resultType(), returned, piece.type,
                                part, index);
  }
  text.line("ret {} {}", resultType(), returned);
}

} // namespace unwindle::reference
