#include "harness/check/modes/quality.h"

#include "harness/check/reading.h"
#include "lowering/ir/pad_counts.h"
#include "lowering/ir/stages.h"
#include "lowering/reference/reference.h"
#include "oracle/core/walk.h"
#include "oracle/input_error.h"

#include <llvm/Demangle/Demangle.h>

namespace unwindle::check {

using driver::Failure;
using records::Quality;

namespace {

template <class Wanted>
Wanted require(std::variant<Wanted, Failure> outcome, const std::string& compiler) {
  if (const auto* failure = std::get_if<Failure>(&outcome))
    throw InputError(compiler + ": " + failure->summary);
  return std::get<Wanted>(std::move(outcome));
}

ir::Module parse(const Source& source) {
  std::variant<ir::Module, ir::Module::Unreadable> read = ir::Module::read(source);
  if (const auto* problem = std::get_if<ir::Module::Unreadable>(&read))
    throw InputError(source.path + ": " + problem->reason);
  return std::get<ir::Module>(std::move(read));
}

/// Demangled, so that the variants of a destructor are one.
std::set<std::string> calleesOfCleanups(const core::Program& program,
                                        const core::Function& function) {
  std::set<std::string> callees;
  auto note = [&](const core::Statement& statement) {
    const auto* call = std::get_if<core::Call>(&statement.node);
    if (call && call->callee.kind == core::Operand::Kind::Function)
      callees.insert(llvm::demangle(program.functions[core::FunctionId{call->callee.id}].symbol));
  };
  core::forEachStatement(function.body, [&](const core::Statement& statement) {
    if (const auto* cleanup = std::get_if<core::Cleanup>(&statement.node))
      core::forEachStatement(cleanup->body, note);
  });
  return callees;
}

/// Only a variable that both sides know by one name can be told from the other objects.
std::vector<Quality::Copies> copiesOf(const std::string& callee, ir::PadCounts& theirs,
                                      ir::PadCounts& ours, const core::Function& function) {
  std::map<std::string, records::Counts> byVariable;
  auto count = [&](ir::PadCounts& padCounts, uint32_t records::Counts::* side) {
    for (const auto& [name, calls] : padCounts.calls[callee]) {
      bool isShared = theirs.calls[callee].contains(name) && ours.calls[callee].contains(name) &&
                      std::ranges::count(function.slots, name, &core::Slot::name) == 1;
      byVariable[isShared ? name : ""].*side += calls;
    }
  };
  count(theirs, &records::Counts::compiler);
  count(ours, &records::Counts::reference);
  std::vector<Quality::Copies> copies;
  copies.reserve(byVariable.size());
  for (const auto& [variable, counts] : byVariable)
    copies.push_back({callee, variable, counts});
  return copies;
}

} // namespace

std::vector<Quality> qualityOf(const Source& source, const driver::Compiler& compiler) {
  const std::string& command = compiler.command();
  if (!compiler.isClang() || compiler.isBackEnd() || source.isCoreText())
    throw InputError("the quality of a lowering is that of Clang's IR for a C or C++ case");
  auto toolchain = require(configureFor(source, compiler, {}), command);
  Case read =
      readCase({source.path, require(textFor(source, toolchain), command)}, toolchain.profile);
  const core::Program& program = read.program;
  reference::Lowered lowered = reference::lower(machine::Code(program));
  toolchain.command = driver::withMore(toolchain.command, {"-fno-discard-value-names"});
  ir::Module compiled =
      parse({source.path, require(ir::textAfter(ir::Stage::FrontEnd, toolchain, source), command)});
  ir::Module ideal = parse({source.path, lowered.text});

  std::vector<Quality> all;
  for (core::FunctionId id : program.functions.ids()) {
    const core::Function& function = program.functions[id];
    std::optional<ir::PadCounts> theirs = ir::padCountsOf(compiled, function.symbol);
    if (!theirs || function.provider != core::Provider::Case)
      continue;
    Quality quality{source.path, llvm::demangle(function.symbol), command};
    // The body of an entry may lie behind a wrapper.
    std::optional<ir::PadCounts> ours = ir::padCountsOf(ideal, "core." + function.symbol);
    ours = ours ? ours : ir::padCountsOf(ideal, function.symbol);
    if (auto stopReason = lowered.refusals.find(id); stopReason != lowered.refusals.end()) {
      quality.reason = stopReason->second.what + " is not modelled";
    } else if (ours) {
      quality.pads = {theirs->pads, ours->pads};
      for (const std::string& callee : calleesOfCleanups(program, function))
        llvm::append_range(quality.cleanups, copiesOf(callee, *theirs, *ours, function));
    }
    bool isEntry = std::ranges::count(program.entries, id, &core::Entry::function) != 0;
    if (isEntry || quality.pads.compiler != 0 || quality.pads.reference != 0 ||
        !quality.cleanups.empty())
      all.push_back(std::move(quality));
  }
  return all;
}

} // namespace unwindle::check
