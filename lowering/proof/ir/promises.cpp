#include "lowering/proof/ir/promises.h"

#include "lowering/proof/ir/evident.h"
#include "lowering/proof/ir/features.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <map>
#include <set>

namespace unwindle::proof {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// What one side says that the interpreter does not follow, each in words.
class Survey {
public:
  Survey(const llvm::Module& module, const Interface& interface, llvm::StringRef entry)
      : interface(interface) {
    module.getMDKindNames(kinds);
    reach(module.getNamedValue(entry));
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (size_t next = 0; next != reached.size(); ++next)
      if (const auto* function = dyn_cast<llvm::Function>(reached[next]))
        addFunction(*function);
      else
        for (const llvm::Value* part : reached[next]->operands())
          reach(part);
  }

  /// Those that hold on the other side too, if that has them.
  std::set<std::string> assumed;
  /// Those that depend on this side's own code.
  std::set<std::string> owed;
  /// One that nothing in C++ gives grounds for.
  std::string groundless;
  /// One that a path of ours may break.
  std::string fragile;
  /// Something whose meaning the interpreter has only in part.
  std::string inexact;
  std::map<std::string, std::string> conventions;
  size_t allocations = 0;
  /// A variable that no event shows, and that may carry something to the next call.
  std::string hiddenState;

private:
  void reach(const llvm::Value* value) {
    if (const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
        constant && !isa<llvm::ConstantData>(constant))
      reached.insert(constant);
  }

  static std::string nameOf(const llvm::Value& function) {
    return llvm::demangle(function.getName());
  }
  static std::string placeOf(unsigned index, const llvm::Value& function) {
    if (index == llvm::AttributeList::FunctionIndex)
      return nameOf(function);
    return index == llvm::AttributeList::ReturnIndex
               ? "the result of " + nameOf(function)
               : fmt::format("parameter {} of {}", index, nameOf(function));
  }

  /// The runtime's functions have the meaning that the interpreter gives them.
  bool isRuntime(const llvm::Function* function) const {
    return function && function->isDeclaration() &&
           !interface.stubAt(interface.blockOf(function->getName()));
  }

  void add(Treatment treatment, std::string text, bool isOwed) {
    if (groundless.empty() && !text.starts_with("dead_on_return") &&
        (treatment == Treatment::Promise || text.starts_with("noalias on p") ||
         text.starts_with("noalias on a call, for p")))
      groundless = text;
    if (treatment == Treatment::Promise && fragile.empty())
      fragile = text;
    if (treatment == Treatment::Promise || treatment == Treatment::Kept)
      (isOwed ? owed : assumed).insert(std::move(text));
  }

  void addFunction(const llvm::Function& function) {
    if (llvm::is_contained({"bcmp", "memcmp", "strcmp", "strncmp"}, function.getName()))
      fragile = "the magnitude of " + nameOf(function);
    if (isRuntime(&function)) {
      if (!function.isIntrinsic() && function.getReturnType()->isVoidTy() &&
          function.onlyReadsMemory())
        fragile = "the promise that " + nameOf(function) + " does nothing";
      return;
    }
    std::string convention;
    llvm::raw_string_ostream(convention)
        << *function.getFunctionType() << " " << function.getCallingConv();
    for (unsigned index : function.getAttributes().indexes())
      for (const llvm::Attribute& attribute : function.getAttributes().getAttributes(index)) {
        Treatment treatment = treatmentOfAttribute(proof::nameOf(attribute));
        if (treatment == Treatment::Convention)
          convention += fmt::format(" {}:{}", index, proof::nameOf(attribute).str());
        if (attribute.hasAttribute(llvm::Attribute::ByVal))
          convention += fmt::format(":{}", function.getParamAlign(index - 1).valueOrOne().value());
        if ((treatment != Treatment::Promise && treatment != Treatment::Kept) ||
            isEvidentAt(index, attribute, function))
          continue;
        // A path may end in a call that does not return.
        if (attribute.hasAttribute(llvm::Attribute::WillReturn) && !function.isDeclaration())
          treatment = Treatment::Promise;
        add(treatment, fmt::format("{} on {}", attribute.getAsString(), placeOf(index, function)),
            treatment == Treatment::Promise && !function.isDeclaration() &&
                !attribute.hasAttribute(llvm::Attribute::DeadOnReturn));
      }
    if (!function.hasLocalLinkage())
      conventions[nameOf(function)] = convention;
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      addInstruction(instruction);
  }

  static bool isEvidentAt(unsigned index, const llvm::Attribute& attribute,
                          const llvm::Function& function) {
    if (function.isDeclaration() || index == llvm::AttributeList::ReturnIndex)
      return false;
    return index == llvm::AttributeList::FunctionIndex
               ? isEvident(attribute, function)
               : isEvident(attribute, *function.getArg(index - 1));
  }

  void addInstruction(const llvm::Instruction& instruction) {
    for (const llvm::Value* operand : instruction.operands()) {
      reach(operand);
      if (const auto* constant = dyn_cast<llvm::ConstantExpr>(operand);
          constant && constant->getOpcode() == llvm::Instruction::IntToPtr)
        inexact = "inttoptr";
    }
    if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction))
      if (const auto* variable =
              dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(store->getPointerOperand()));
          variable && !variable->hasExternalLinkage() &&
          llvm::any_of(variable->users(), llvm::IsaPred<llvm::LoadInst, llvm::GEPOperator>))
        hiddenState = nameOf(*variable);
    if (isa<llvm::IntToPtrInst>(instruction))
      inexact = "inttoptr";
    else if (instruction.isVolatile())
      inexact = "a volatile access";
    else if (isa<llvm::LoadInst, llvm::StoreInst>(instruction) &&
             llvm::getLoadStoreType(&instruction)->isStructTy())
      fragile = "the padding of a structure that is loaded or stored whole";
    else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
             store && !isa<llvm::AllocaInst>(store->getPointerOperand()) &&
             !instruction.getDataLayout().typeSizeEqualsStoreSize(
                 store->getValueOperand()->getType()))
      fragile = "the padding of a number that does not fill its bytes";
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
    instruction.getAllMetadataOtherThanDebugLoc(attached);
    for (auto [kind, node] : attached) {
      Treatment treatment = treatmentOfMetadata(kinds[kind]);
      add(treatment, treatment == Treatment::Kept ? "!tbaa" : "!" + kinds[kind].str(),
          treatment == Treatment::Promise);
    }
    if (const auto* call = dyn_cast<llvm::CallBase>(&instruction))
      addCall(*call);
  }

  void addCall(const llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    const llvm::Value& called = *call.getCalledOperand();
    for (unsigned index = 0; index < call.getNumOperandBundles(); ++index)
      if (llvm::StringRef tag = call.getOperandBundleAt(index).getTagName(); tag != "ignore")
        add(treatmentOfBundle(tag), "the bundle " + tag.str(), true);
    if (const auto* plain = dyn_cast<llvm::CallInst>(&call);
        plain && plain->isTailCall() && !isEvidentTailCall(*plain))
      add(Treatment::Promise, "tail on a call of " + nameOf(called), true);
    for (unsigned index = 0; index < call.arg_size(); ++index)
      if (call.isByValArgument(index))
        add(Treatment::Kept,
            fmt::format("align {} for {}", call.getParamAlign(index).valueOrOne().value(),
                        placeOf(index + 1, called)),
            false);
    if (isRuntime(callee)) {
      if (!callee->isIntrinsic() && call.getAttributes().hasFnAttr(llvm::Attribute::Memory))
        add(Treatment::Promise, "its use of memory on a call of " + nameOf(called), true);
      allocations += call.getType()->isPointerTy() && !callee->isIntrinsic() &&
                             !callee->getName().starts_with("__cxa")
                         ? 1
                         : 0;
      return;
    }
    for (unsigned index : call.getAttributes().indexes())
      for (const llvm::Attribute& attribute : call.getAttributes().getAttributes(index)) {
        if (callee && llvm::is_contained(callee->getAttributes().getAttributes(index), attribute))
          continue;
        Treatment treatment = treatmentOfAttribute(proof::nameOf(attribute));
        add(treatment == Treatment::Convention ? Treatment::Kept : treatment,
            fmt::format("{} on a call, for {}", attribute.getAsString(), placeOf(index, called)),
            treatment == Treatment::Promise);
      }
  }

  const Interface& interface;
  llvm::SmallVector<llvm::StringRef> kinds;
  llvm::SetVector<const llvm::Constant*> reached;
};

std::string notProved(const std::string& promise) {
  return "the right side promises " + promise + ", and that is not proved";
}

/// What the rest of a program could tell apart, though no call of an entry shows it.
std::string whyNotInterchangeable(const llvm::Module& left, const llvm::Module& right) {
  if (left.getModuleInlineAsm() != right.getModuleInlineAsm())
    return "the two modules have different assembly";
  for (const llvm::GlobalObject& own : left.global_objects()) {
    const auto* other =
        llvm::dyn_cast_or_null<llvm::GlobalObject>(right.getNamedValue(own.getName()));
    if (!other || own.isDeclaration())
      continue;
    const auto* variable = dyn_cast<llvm::GlobalVariable>(&own);
    bool isMerged = variable && other->hasGlobalUnnamedAddr() && !own.hasGlobalUnnamedAddr() &&
                    !llvm::all_of(own.users(), llvm::IsaPred<llvm::LoadInst>);
    if (isMerged || own.getLinkage() != other->getLinkage() ||
        own.isThreadLocal() != other->isThreadLocal() ||
        (variable &&
         other->getPointerAlignment(right.getDataLayout()) < variable->getAlign().valueOrOne()))
      return "the two sides define " + llvm::demangle(own.getName()) +
             " with different linkage, storage or alignment";
  }
  return "";
}

std::string whyNotComparable(const Survey& left, const Survey& right) {
  for (const auto& [name, convention] : right.conventions)
    if (auto other = left.conventions.find(name);
        other != left.conventions.end() && other->second != convention)
      return "the two sides declare " + name + " with different types or conventions";
  const std::string& inexact = left.inexact.empty() ? right.inexact : left.inexact;
  return inexact.empty() ? "" : inexact + " is not modelled between two modules";
}

} // namespace

std::string unprovedPromiseOf(const llvm::Module& module, const Interface& interface,
                              const core::Entry& entry) {
  std::string promise =
      Survey(module, interface, interface.program.functions[entry.function].symbol).groundless;
  return promise.empty() ? "" : notProved(promise);
}

Doubts doubtsBetween(const llvm::Module& left, const llvm::Module* right,
                     const Interface& interface, const core::Entry& entry) {
  const std::string& symbol = interface.program.functions[entry.function].symbol;
  Survey source(left, interface, symbol);
  Doubts doubts;
  if (!source.fragile.empty())
    doubts.ofRefutation =
        "the two sides differ on a path that may be ruled out by " + source.fragile;
  if (!right)
    return doubts;
  Survey target(*right, interface, symbol);
  if (std::string why = whyNotComparable(source, target); !why.empty())
    return {why, why};
  doubts.hasSameAllocations = source.allocations == target.allocations;
  std::set<std::string> added = target.owed;
  std::ranges::set_difference(target.assumed, source.assumed, std::inserter(added, added.end()));
  if (!added.empty())
    doubts.ofProof = notProved(*added.begin());
  else if (!source.hiddenState.empty() && !entry.isMain)
    doubts.ofProof = "a later call may depend on what this one leaves in " + source.hiddenState;
  else
    doubts.ofProof = whyNotInterchangeable(left, *right);
  return doubts;
}

} // namespace unwindle::proof
