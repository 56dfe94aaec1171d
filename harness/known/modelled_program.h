#pragma once

#include "harness/known/bug.h"
#include "oracle/judge/judge.h"

#include <llvm/ADT/SmallBitVector.h>

namespace unwindle::known {

using ModelSet = llvm::SmallBitVector;

/// A program with the edits of some models, each of which can be switched off.
class ModelledProgram {
public:
  /// With `isCertain`, the bugs show wherever their triggers hold.
  ModelledProgram(const core::Program& original, llvm::ArrayRef<Model> models,
                  bool isCertain = false);
  ModelledProgram(const ModelledProgram&) = delete;
  ModelledProgram& operator=(const ModelledProgram&) = delete;

  /// Those whose triggers hold in a function that the entry can reach.
  ModelSet modelsFor(const core::Entry& entry) const;
  /// What the judge makes of the trace, with only these models switched on.
  judge::Judgement judge(const ModelSet& models, const core::Entry& entry, const paths::Path& path,
                         const judge::Trace& observed);
  /// Whether what is left wrong after that judgement rests on an unsettled rule.
  bool isDisputed(const judge::Judgement& judgement, const core::Entry& entry,
                  const paths::Path& path, const judge::Trace& observed) const;

private:
  core::Program edit(const core::Program& original, llvm::ArrayRef<Model> models, bool isCertain);

  std::map<core::FunctionId, ModelSet> used;
  size_t modelCount;
  core::Program program;
  std::vector<core::Operand*> switches;
  machine::Code code{program};
  judge::Judge ownJudge{code};
  judge::Habits habits;
};

} // namespace unwindle::known
