#include "oracle/judge/stray_finally.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::judge {

using namespace core;

namespace {

bool printsFrom(const Program& program, const Operand& text, const Trace& observed, size_t item) {
  if (text.kind != Operand::Kind::Global || !program.globals[GlobalId{text.id}].readOnly)
    return false;
  std::string_view bytes = program.globals[GlobalId{text.id}].bytes;
  std::string_view literal = bytes.substr(0, std::min(bytes.find('%'), bytes.find('\0')));
  if (literal.empty() || item + literal.size() > observed.size())
    return false;
  return llvm::all_of(literal, [&](char byte) {
    const Trace::Item& next = observed[item++];
    return next.kind == EventKind::Output && static_cast<char>(next.id) == byte;
  });
}

bool makes(const Program& program, const Statement& statement, const Trace& observed, size_t item) {
  if (llvm::any_of(operandsOf(statement), [&](const Operand& operand) {
        return printsFrom(program, operand, observed, item);
      }))
    return true;
  const auto* call = std::get_if<Call>(&statement.node);
  if (!call || call->callee.kind != Operand::Kind::Function)
    return false;
  const std::optional<Stub>& stub = program.functions[FunctionId{call->callee.id}].stub;
  if (!stub || observed[item].kind != EventKind::Call || observed[item].id != indexOf(stub->callee))
    return false;
  std::span<const uint64_t> words = observed.wordsOf(observed[item]);
  auto tag = std::ranges::find(call->arguments, Operand::Kind::Constant, &Operand::kind);
  return tag == call->arguments.end() ||
         llvm::is_contained(words.first(std::min<size_t>(words.size(), 2)), tag->value);
}

} // namespace

std::optional<machine::Point> finallyBehind(const machine::Code& code, const Entry& entry,
                                            const Trace& observed, size_t item) {
  if (!hasMicrosoftAbi(code.program.platform))
    return std::nullopt;
  const Statement* innermost = nullptr;
  for (FunctionId id : reachOf(code.program, entry).functions)
    forEachStatement(code.program.functions[id].body, [&](const Statement& statement) {
      const auto* cleanup = std::get_if<Cleanup>(&statement.node);
      if (cleanup && cleanup->rule == Rule::Finally)
        forEachStatement(cleanup->body, [&](const Statement& inner) {
          if (makes(code.program, inner, observed, item))
            innermost = &statement;
        });
    });
  if (!innermost)
    return std::nullopt;
  return std::ranges::find(code.instructions, innermost, &machine::Instruction::statement) -
         code.instructions.begin();
}

} // namespace unwindle::judge
