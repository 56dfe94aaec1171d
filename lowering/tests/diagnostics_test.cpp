#include "lowering/driver/diagnostics.h"

#include <gmock/gmock.h>

namespace unwindle::lowering {
namespace {

using testing::ElementsAre;

TEST(Crash, NamesLlvmsPassAndTopFrames) {
  system::Outcome outcome{.code = 1, .errors = R"(PLEASE submit a bug report to somewhere
Stack dump:
2.	Code generation
3.	Running pass 'Function Pass Manager' on module 'a.cpp'.
4.	Running pass 'X86 DAG->DAG Instruction Selection' on function '@f'
 #0 0x00007f llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/lib/libLLVM.so+0x4eb8786)
 #1 0x00007f (/lib/x86_64-linux-gnu/libc.so.6+0x3c050)
 #2 0x00007f bool (anonymous namespace)::Fold<void (*)(int)>::run(int) /src/Fold.cpp:1:2
 #3 0x00007f llvm::FastISel::selectInstruction(llvm::Instruction const*) (/lib/libLLVM.so+0x5)
clang++: error: clang frontend command failed with exit code 139 (use -v to see invocation)
)"};
  driver::Failure failure = driver::classify(outcome);
  EXPECT_EQ(failure.kind, driver::Failure::Kind::Crashed);
  EXPECT_THAT(failure.summary,
              testing::EndsWith("; in the pass 'X86 DAG->DAG Instruction Selection'; at Fold::run "
                                "< llvm::FastISel::selectInstruction"));
  EXPECT_EQ(driver::readCrash(failure.details).activity, "Code generation");
}

TEST(Crash, AnAssertionLosesItsPathAndLine) {
  driver::Crash crash =
      driver::readCrash("clang: /src/CGCleanup.cpp:61: void pop(): Assertion `!empty()' failed.\n"
                        "4  libc.so.6 0x00007f abort + 211\n"
                        "5  clang     0x000055 clang::CodeGen::EHScopeStack::pop() + 12\n");
  EXPECT_EQ(crash.assertion, "!empty()");
  EXPECT_THAT(crash.frames, ElementsAre("clang::CodeGen::EHScopeStack::pop"));
}

TEST(Crash, ReadsGccsForm) {
  driver::Crash crash =
      driver::readCrash("during GIMPLE pass: eh\n"
                        "a.cpp:2:3: internal compiler error: in lower_eh, at tree-eh.cc:2131\n"
                        "0x6b fancy_abort(char const*, int, char const*)\n\t../diagnostic.cc:1\n"
                        "0x7c lower_eh(gimple*)\n0x7f ???\n0x7f __libc_start_call_main\n");
  EXPECT_EQ(crash.assertion, "in lower_eh");
  EXPECT_EQ(crash.pass, "eh");
  EXPECT_THAT(crash.frames, ElementsAre("lower_eh"));
}

} // namespace
} // namespace unwindle::lowering
