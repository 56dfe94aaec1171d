#include "harness/known/modelled_program.h"

#include "harness/known/editor.h"
#include "oracle/core/walk.h"
#include "oracle/judge/diagnosis.h"

namespace unwindle::known {

using namespace core;

ModelledProgram::ModelledProgram(const Program& original, llvm::ArrayRef<Model> models,
                                 bool isCertain)
    : modelCount(models.size()), program(edit(original, models, isCertain)) {
  for (FunctionId id : llvm::make_first_range(used))
    forEachIn(program.functions[id].body, [&](Statement& statement) {
      if (auto* test = std::get_if<If>(&statement.node);
          test && test->condition.kind == Operand::Kind::Constant && test->condition.id != 0)
        switches.push_back(&test->condition);
    });
}

Program ModelledProgram::edit(const Program& original, llvm::ArrayRef<Model> models,
                              bool isCertain) {
  Program copy = original;
  for (auto [index, function] : llvm::enumerate(original.functions)) {
    Editor editor(original, function, isCertain);
    for (; editor.model < models.size(); ++editor.model)
      models[editor.model](editor);
    if (editor.modelsUsed.empty())
      continue;
    editor.applyTo(copy.functions[FunctionId(index)]);
    ModelSet& own = used.try_emplace(FunctionId(index), modelCount).first->second;
    for (uint32_t model : editor.modelsUsed)
      own.set(model);
  }
  return copy;
}

ModelSet ModelledProgram::modelsFor(const Entry& entry) const {
  ModelSet models(modelCount);
  for (FunctionId id : reachOf(program, entry).functions)
    if (auto found = used.find(id); found != used.end())
      models |= found->second;
  return models;
}

judge::Judgement ModelledProgram::judge(const ModelSet& models, const Entry& entry,
                                        const paths::Path& path, const judge::Trace& observed) {
  for (Operand* isOn : switches)
    isOn->value = models[isOn->id - 1] ? 1 : 0;
  ownJudge.select(entry, path);
  return ownJudge.judge(observed, habits);
}

bool ModelledProgram::isDisputed(const judge::Judgement& judgement, const Entry& entry,
                                 const paths::Path& path, const judge::Trace& observed) const {
  return !judge::diagnose(code, entry, path, observed, judgement, habits).settled;
}

} // namespace unwindle::known
