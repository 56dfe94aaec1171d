#include "lowering/proof/ir/features.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace unwindle::proof {

using llvm::StringRef;

namespace {

struct FeatureRow {
  Treatment treatment;
  StringRef names;
};

// Whatever is absent is refused. So is an instruction or an intrinsic that has no case in step.cpp,
// arithmetic.cpp or intrinsics.cpp. Of the flags, those of fast math are refused, and the rest
// modelled.
const FeatureRow attributeRows[] = {
    {Treatment::Modelled,
     "align dereferenceable dereferenceable_or_null nonnull noreturn noundef nounwind range"},
    {Treatment::Convention, "byval inreg signext sret zeroext"},
    {Treatment::Kept,
     "dead_on_unwind mustprogress noalias nocallback nofree norecurse nosync willreturn writable"},
    {Treatment::Promise,
     "allocalign allockind allocptr allocsize alloc-family captures dead_on_return "
     "initializes memory "
     "nocreateundeforpoison nofpclass readnone readonly returned speculatable writeonly"},
    // These say how to optimise.
    {Treatment::Harmless,
     "alwaysinline builtin cold convergent flatten noipa hot immarg inlinehint minsize nobuiltin "
     "noduplicate "
     "noimplicitfloat noinline nomerge nooutline noprofile optdebug optforfuzzing optnone optsize "
     "skipprofile disable-tail-calls min-legal-vector-width no-builtin no-builtins no-jump-tables "
     "no-trapping-math prefer-vector-width tune-cpu uniform-work-group-size"},
    // These say how to make the frame, the tables and the instructions.
    {Treatment::Harmless,
     "alignstack nocf_check nonlazybind noredzone ssp sspreq sspstrong uwtable frame-pointer "
     "probe-stack stack-probe-size no-stack-arg-probe stack-protector-buffer-size stackrealign "
     "target-cpu target-features thunk guard_nocf sign-return-address branch-target-enforcement"},
};

const FeatureRow metadataRows[] = {
    {Treatment::Modelled, "nonnull noundef range"},
    {Treatment::Kept, "tbaa tbaa.struct"},
    {Treatment::Promise,
     "alias.scope align callees dereferenceable dereferenceable_or_null invariant.group "
     "invariant.load llvm.access.group noalias nofpclass"},
    // These are for debuggers, profiles and heuristics.
    {Treatment::Harmless,
     "annotation dbg heapallocsite inline_history irr_loop llvm.loop nontemporal "
     "nosanitize prof srcloc unpredictable"},
};

const FeatureRow bundleRows[] = {
    {Treatment::Modelled, "funclet"},
    {Treatment::Promise, "align dereferenceable ignore nonnull noundef separate_storage"},
    {Treatment::Harmless, "cold"},
};

llvm::StringMap<Treatment> treatmentsByName(llvm::ArrayRef<FeatureRow> rows) {
  llvm::StringMap<Treatment> index;
  for (const FeatureRow& row : rows)
    for (StringRef name : llvm::split(row.names, ' '))
      index[name] = row.treatment;
  return index;
}

Treatment treatmentIn(const llvm::StringMap<Treatment>& index, StringRef name) {
  auto found = index.find(name);
  return found == index.end() ? Treatment::Refused : found->second;
}

std::optional<std::string> refusalOf(const llvm::AttributeList& list) {
  for (const llvm::AttributeSet& set : list)
    for (const llvm::Attribute& attribute : set)
      if (treatmentOfAttribute(nameOf(attribute)) == Treatment::Refused)
        return "the attribute " + attribute.getAsString();
  return std::nullopt;
}

std::optional<std::string> refusalOf(const llvm::CallBase& call) {
  for (unsigned index = 0; index < call.getNumOperandBundles(); ++index)
    if (StringRef tag = call.getOperandBundleAt(index).getTagName();
        treatmentOfBundle(tag) == Treatment::Refused)
      return "the operand bundle " + tag.str();
  const llvm::Function* callee = call.getCalledFunction();
  if (callee && callee->isIntrinsic())
    return std::nullopt;
  std::optional<std::string> own = refusalOf(call.getAttributes());
  return own || !callee || !callee->isDeclaration() ? own : refusalOf(callee->getAttributes());
}

} // namespace

StringRef nameOf(const llvm::Attribute& attribute) {
  if (!attribute.isStringAttribute())
    return llvm::Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
  return attribute.getKindAsString().starts_with("no-builtin-") ? "no-builtin"
                                                                : attribute.getKindAsString();
}

Treatment treatmentOfAttribute(StringRef name) {
  static const llvm::StringMap<Treatment> index = treatmentsByName(attributeRows);
  return treatmentIn(index, name);
}

Treatment treatmentOfMetadata(StringRef name) {
  static const llvm::StringMap<Treatment> index = treatmentsByName(metadataRows);
  return treatmentIn(index, name);
}

Treatment treatmentOfBundle(StringRef name) {
  static const llvm::StringMap<Treatment> index = treatmentsByName(bundleRows);
  return treatmentIn(index, name);
}

std::optional<std::string> refusalOf(const llvm::Function& function) {
  if (function.getDataLayout().isBigEndian())
    return "a big-endian layout";
  if (function.hasPrologueData() || function.hasPrefixData())
    return "data before the code of a function";
  if (function.isInterposable())
    return "a function that another file may replace";
  if (std::optional<std::string> refusal = refusalOf(function.getAttributes()))
    return refusal;
  llvm::SmallVector<StringRef> kinds;
  function.getContext().getMDKindNames(kinds);
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    instruction.getAllMetadataOtherThanDebugLoc(attached);
    for (auto [kind, node] : attached)
      if (treatmentOfMetadata(kinds[kind]) == Treatment::Refused)
        return "the metadata !" + kinds[kind].str();
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      if (std::optional<std::string> refusal = refusalOf(*call))
        return refusal;
  }
  return std::nullopt;
}

} // namespace unwindle::proof
