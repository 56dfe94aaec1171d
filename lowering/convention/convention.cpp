#include "lowering/convention/convention.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>

namespace unwindle::convention {

using namespace core;
using Kind = ArgumentLocation::Kind;

namespace {

/// The class of each eightbyte. `Stack` is the ABI's MEMORY.
using Classes = std::array<Kind, 2>;

bool travelsByValue(const Parameter& param, const Program& program) {
  return param.kind == ParameterKind::Object && program.shapes[*param.shape].movable;
}

Classes classify(const Parameter& param, const Program& program) {
  if (param.kind == ParameterKind::Void)
    return {};
  if (!travelsByValue(param, program))
    return {param.kind == ParameterKind::Scalar && isFloating(param.type) ? Kind::Vector
                                                                          : Kind::Integer};
  const Shape& shape = program.shapes[*param.shape];
  Classes classes{};
  for (const Cell& cell : shape.cells) {
    if (shape.size > 16 || cell.offset % sizeOf(cell.type) != 0)
      return {Kind::Stack};
    Kind& half = classes[cell.offset / 8];
    half = isFloating(cell.type) && half != Kind::Integer ? Kind::Vector : Kind::Integer;
  }
  return shape.size > 16 ? Classes{Kind::Stack} : classes;
}

class Assigner {
public:
  /// False if the value does not fit the registers that are left.
  bool assign(const Classes& classes, Passing& passing) {
    if (classes[0] == Kind::Stack || integers + std::ranges::count(classes, Kind::Integer) > 6 ||
        vectors + std::ranges::count(classes, Kind::Vector) > 8)
      return false;
    for (int half = 0; half < 2; ++half)
      if (classes[half] != Kind::Nowhere)
        passing.places[half] = {classes[half],
                                classes[half] == Kind::Integer ? integers++ : vectors++};
    return true;
  }

  uint32_t integers = 0;
  uint32_t vectors = 0;
};

// Each argument takes one position, and the first four positions are registers.
Convention windowsConvention(const Signature& signature, const Program& program) {
  constexpr uint32_t registerCount = 4;
  auto passingAt = [&](const Parameter& param, uint32_t position) {
    uint32_t size = travelsByValue(param, program) ? program.shapes[*param.shape].size : 0;
    Kind kind = param.kind == ParameterKind::Scalar && isFloating(param.type) ? Kind::Vector
                                                                              : Kind::Integer;
    return Passing{size <= 8 && llvm::isPowerOf2_32(size) && !param.inMemory,
                   {position < registerCount
                        ? ArgumentLocation{kind, position}
                        : ArgumentLocation{Kind::Stack, 8 * (position - registerCount)}}};
  };
  Convention convention;
  if (signature.result.kind != ParameterKind::Void)
    convention.result = passingAt(signature.result, 0);
  uint32_t position = 0;
  bool resultFollowsThis = !signature.parameters.empty() && signature.parameters[0].isThis;
  if (signature.result.kind == ParameterKind::Object && !convention.result.isDirect) {
    convention.resultAddress = {Kind::Integer, resultFollowsThis ? 1U : 0U};
    ++position;
  }
  for (const Parameter& param : signature.parameters) {
    convention.parameters.push_back(passingAt(param, param.isThis ? 0 : position));
    ++position;
  }
  convention.stackSize = 8 * (std::max(position, registerCount) - registerCount);
  return convention;
}

Convention systemVConvention(const Signature& signature, const Program& program) {
  Convention convention;
  Assigner arguments;
  convention.result.isDirect = travelsByValue(signature.result, program);
  if (!Assigner().assign(classify(signature.result, program), convention.result))
    convention.result = {false, {{Kind::Integer, 0}}};
  if (signature.result.kind == ParameterKind::Object && !convention.result.isDirect)
    convention.resultAddress = {Kind::Integer, arguments.integers++};

  for (const Parameter& param : signature.parameters) {
    Passing& passing = convention.parameters.emplace_back(Passing{travelsByValue(param, program)});
    if (arguments.assign(classify(param, program), passing))
      continue;
    uint32_t alignment =
        passing.isDirect ? std::max(8U, program.shapes[*param.shape].alignment) : 8;
    convention.stackAlignment = std::max(convention.stackAlignment, alignment);
    convention.stackSize = llvm::alignTo(convention.stackSize, alignment);
    passing.places[0] = {Kind::Stack, convention.stackSize};
    convention.stackSize +=
        passing.isDirect ? llvm::alignTo(program.shapes[*param.shape].size, 8) : 8;
  }
  return convention;
}

// WebAssembly has no registers. The runtime keeps the first argument and the result where it would
// keep those of the first integer register, and the other arguments on a stack.
Convention wasmConvention(const Signature& signature, const Program& program) {
  auto passingAt = [&](const Parameter& param, ArgumentLocation place) {
    if (!travelsByValue(param, program))
      return Passing{false, {place}};
    const Shape& shape = program.shapes[*param.shape];
    if (shape.cells.empty())
      return Passing{true};
    return Passing{shape.cells.size() == 1 &&
                       sizeOn(program.platform, shape.cells[0].type) == shape.size,
                   {place}};
  };
  Convention convention;
  if (signature.result.kind != ParameterKind::Void)
    convention.result = passingAt(signature.result, {Kind::Integer, 0});
  if (signature.result.kind == ParameterKind::Object && !convention.result.isDirect)
    convention = {.resultAddress = {Kind::Integer, 1}};
  for (const Parameter& param : signature.parameters) {
    convention.parameters.push_back(
        passingAt(param, convention.parameters.empty()
                             ? ArgumentLocation{Kind::Integer, 0}
                             : ArgumentLocation{Kind::Stack, convention.stackSize}));
    convention.stackSize += 8;
  }
  return convention;
}

} // namespace

Convention conventionOf(const Signature& signature, const Program& program) {
  if (isWebAssembly(program.platform))
    return wasmConvention(signature, program);
  return (isWindows(program.platform) ? windowsConvention : systemVConvention)(signature, program);
}

} // namespace unwindle::convention
