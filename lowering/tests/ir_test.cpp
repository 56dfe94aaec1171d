#include "lowering/ir/module.h"
#include "lowering/ir/syntax.h"

#include <gmock/gmock.h>

namespace unwindle::ir {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(IrSyntax, RewritesTheLiteralsOfLlvm23) {
  EXPECT_EQ(normalise("fmul float %1, 1.000000e-01"), "fmul float %1, 0x3FB99999A0000000");
  EXPECT_EQ(normalise("[double +inf, double -inf, float +qnan]"),
            "[double 0x7FF0000000000000, double 0xFFF0000000000000, float 0x7FF8000000000000]");
  EXPECT_EQ(normalise("float f0x3F800000, float +snan(0x1)"),
            "float 0x3FF0000000000000, float 0x7FF0000020000000");
  EXPECT_EQ(normalise("x86_fp80 1.000000e+00"), "x86_fp80 0xK3FFF8000000000000000");
}

TEST(IrSyntax, LeavesNamesStringsAndOldSyntaxAlone) {
  for (const char* text :
       {"@s = constant [9 x i8] c\"float 0.1\" ; float 0.1",
        "%x.0 = fadd double %a.1, 0x3FF0000000000000", "ptr dead_on_return %flatten",
        "call void @dead_on_return(i32 4)", "flatten:"})
    EXPECT_EQ(normalise(text), text);
}

TEST(IrModule, ReadsWhatClang23Writes) {
  EXPECT_TRUE(std::holds_alternative<Module>(
      Module::read({"new.ll", "declare void @end(ptr noundef dead_on_return(4) "
                              "dereferenceable(4))\n@g = global float 1.100000e+00\n"})));
}

TEST(IrModule, NamesBothVersionsWhenItCannotRead) {
  auto read = Module::read(
      {"new.ll", "declare void @f(ptr from_the_future)\n!0 = !{!\"clang version 31.0.2\"}\n"});
  ASSERT_TRUE(std::holds_alternative<Module::Unreadable>(read));
  EXPECT_THAT(std::get<Module::Unreadable>(read).reason,
              AllOf(HasSubstr("LLVM 22."), HasSubstr("Clang 31.0.2"), HasSubstr("line 1")));
}

std::optional<std::string> problemWith(const std::string& pads) {
  auto read = Module::read({"pads.ll", R"(
    declare i32 @__CxxFrameHandler3(...)
    declare void @work()
    define void @f() { call void @g() ret void }
    define void @g() personality ptr @__CxxFrameHandler3 {
    entry:
      invoke void @work() to label %done unwind label %pad
    done:
      unreachable
    pad:)" + pads + "}"});
  return std::get<Module>(read).brokenFuncletInvariant("f");
}

TEST(IrModule, ChecksTheInvariantsOfFunclets) {
  EXPECT_EQ(problemWith("%c = cleanuppad within none [] cleanupret from %c unwind to caller"),
            std::nullopt);
  EXPECT_EQ(problemWith("%c = cleanuppad within none [] br label %done"),
            "the block %done of g belongs to more than one funclet");
  EXPECT_EQ(problemWith("%p = phi i32 [1, %entry] %c = cleanuppad within none [] unreachable"),
            "the pad %pad of g has a PHI");
}

} // namespace
} // namespace unwindle::ir
