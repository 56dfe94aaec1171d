// Plants faults in Clang's own IR for generated functions, and counts how many `check` catches.
// A site counts as reachable if a trap put there is hit within sixteen times the usual budget.

#include "generators/tests/basic_case.h"
#include "harness/check/check.h"
#include "harness/tests/fake_compiler.h"

#include <gtest/gtest.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <iostream>

namespace unwindle::harness {
namespace {

using llvm::BasicBlock;
using llvm::BranchInst;
using llvm::CallInst;
using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::InvokeInst;

constexpr unsigned functionsPerCase = 40;

std::string calleeOf(const llvm::Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledFunction() ? llvm::demangle(call->getCalledFunction()->getName())
                                           : "";
}

bool destroys(Instruction& site) { return llvm::StringRef(calleeOf(&site)).contains("::~"); }

Instruction* nextDestructor(Instruction& site) {
  for (Instruction* next = site.getNextNode(); next; next = next->getNextNode())
    if (destroys(*next))
      return next;
  return nullptr;
}

bool canSwap(Instruction& site) { return destroys(site) && nextDestructor(site); }

bool selectsHandler(Instruction& site) {
  auto* branch = dyn_cast<BranchInst>(&site);
  auto* test = branch && branch->isConditional() ? dyn_cast<llvm::ICmpInst>(branch->getCondition())
                                                 : nullptr;
  return test && llvm::StringRef(calleeOf(test->getOperand(1))).starts_with("llvm.eh.typeid.for");
}

struct Fault {
  const char* name;
  bool (*fits)(Instruction&);
  void (*plant)(Instruction&);
};

void erase(Instruction& site) { site.eraseFromParent(); }

const Fault faults[] = {
    {"destructor dropped", destroys, erase},
    {"destructor doubled", destroys, [](Instruction& site) { site.clone()->insertAfter(&site); }},
    {"destructors swapped", canSwap,
     [](Instruction& site) { site.moveAfter(nextDestructor(site)); }},
    {"invoke made a call", [](Instruction& site) { return llvm::isa<InvokeInst>(site); },
     [](Instruction& site) { llvm::changeToCall(cast<InvokeInst>(&site)); }},
    {"handler skipped", selectsHandler,
     [](Instruction& site) {
       cast<BranchInst>(site).setCondition(llvm::ConstantInt::getFalse(site.getContext()));
     }},
    {"__cxa_end_catch removed",
     [](Instruction& site) { return calleeOf(&site) == "__cxa_end_catch"; }, erase},
    {"__cxa_free_exception removed",
     [](Instruction& site) { return calleeOf(&site) == "__cxa_free_exception"; }, erase},
};

/// On the unwind edge of an invoke, on the edge into a handler, or before anything else.
void plantTrap(Instruction& site) {
  Instruction* before = &site;
  if (auto* invoke = dyn_cast<InvokeInst>(&site)) {
    BasicBlock* pad = BasicBlock::Create(site.getContext(), "", site.getFunction());
    llvm::IRBuilder<> builder(pad);
    builder.Insert(invoke->getLandingPadInst()->clone());
    before = builder.CreateUnreachable();
    invoke->setUnwindDest(pad);
  } else if (auto* branch = dyn_cast<BranchInst>(&site)) {
    before = llvm::SplitBlockAndInsertIfThen(branch->getCondition(), branch->getIterator(), false);
  }
  llvm::IRBuilder<>(before).CreateIntrinsic(llvm::Intrinsic::trap, {});
}

class Nursery {
public:
  explicit Nursery(uint64_t seed)
      : seed(seed),
        source{"case.cpp",
               generators::basicCase(
                   {.seed = seed, .functions = functionsPerCase, .throwingDestructors = false})} {
    system::writeFile(fake.folder / "case.cpp", source.text);
    EXPECT_TRUE(system::run({{"clang++-22", "-std=c++17", "-w", "-S", "-emit-llvm",
                              fake.folder / "case.cpp", "-o", fake.folder / "case.ll"}})
                    .succeeded());
  }

  /// Changes one site of the fault's kind in each entry, and gives which entries are then blamed.
  std::vector<bool> blamedAfter(const Fault& fault, void (*change)(Instruction&), uint32_t budget) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> module =
        llvm::parseIRFile(fake.folder / "case.ll", problem, context);
    uint64_t random = core::mix(seed, core::hashText(fault.name));
    for (llvm::Function& function : *module) {
      std::vector<Instruction*> sites;
      for (Instruction& site : llvm::instructions(function))
        if (function.hasExternalLinkage() && fault.fits(site))
          sites.push_back(&site);
      random = core::mix(random, 1);
      if (!sites.empty())
        change(*sites[random % sites.size()]);
    }
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    system::writeFile(fake.folder / "planted.ll", text);

    std::vector<bool> blamed;
    for (const records::Result& result : check::check(source, {&compiler, 1}, {budget})) {
      EXPECT_TRUE(result.verdict == records::Verdict::Agrees ||
                  result.verdict == records::Verdict::Miscompiled)
          << fault.name << ": " << result.reason;
      blamed.push_back(result.verdict == records::Verdict::Miscompiled);
    }
    return blamed;
  }

private:
  uint64_t seed;
  Source source;
  FakeCompiler fake{"exec clang++-22 -w -c \"$here/planted.ll\" -o \"$object\""};
  driver::Compiler compiler{fake.command()};
};

TEST(PlantedFaults, AtLeast95PercentOfThoseInReachableCodeAreCaught) {
  constexpr uint32_t wideBudget = 4 * paths::defaultBudget;
  std::array<unsigned, std::size(faults)> reachable{};
  std::array<unsigned, std::size(faults)> caught{};
  for (uint64_t seed : {1, 2}) {
    Nursery nursery(seed);
    std::vector<bool> isWrongAnyway =
        nursery.blamedAfter(faults[0], [](Instruction&) {}, wideBudget);
    for (auto [kind, fault] : llvm::enumerate(faults)) {
      std::vector<bool> isReached = nursery.blamedAfter(fault, plantTrap, wideBudget);
      std::vector<bool> isCaught = nursery.blamedAfter(fault, fault.plant, paths::defaultBudget);
      for (size_t entry = 0; entry < functionsPerCase; ++entry) {
        if (isWrongAnyway[entry] || !(isReached[entry] || isCaught[entry]))
          continue;
        ++reachable[kind];
        caught[kind] += isCaught[entry] ? 1 : 0;
        if (!isCaught[entry])
          std::cout << "survivor: " << fault.name << " in f" << entry << " of seed " << seed
                    << "\n";
      }
    }
  }
  for (auto [kind, fault] : llvm::enumerate(faults)) {
    std::cout << fault.name << ": " << caught[kind] << " of " << reachable[kind] << "\n";
    EXPECT_GE(caught[kind], 5) << fault.name;
  }
  EXPECT_GE(100 * llvm::sum_of(caught), 95 * llvm::sum_of(reachable));
}

} // namespace
} // namespace unwindle::harness
