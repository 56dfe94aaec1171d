#include "lowering/driver/directives.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::lowering {
namespace {

std::string flagsFor(const std::string& text) {
  driver::Directives read = driver::directivesOf({"a.C", text});
  return read.whyPassedOver.empty() ? llvm::join(read.flags, " ") : "passed over";
}

TEST(Directives, ASelectorIsReadAsDejaGnuReadsIt) {
  for (auto [selector, wanted] : {std::pair("{ c++11 && { ! c++20 } }", "-std=gnu++17"),
                                  {"c++20", "-std=gnu++20"},
                                  {"{ ! c++11 }", "-std=gnu++98"},
                                  {"{ c++11 && c++14_down }", "-std=gnu++14"},
                                  {"{ c++98_only || c++11_only }", "-std=gnu++11"},
                                  {"{ { i?86-*-* x86_64-*-* } && { ! ia32 } }", "-std=gnu++17"},
                                  {"{ tls_runtime && c++23 } xfail *-*-*", "-std=gnu++2b"},
                                  {"arm*-*-* aarch64*-*-*", "passed over"},
                                  {"{ ! *-*-linux* }", "passed over"}})
    EXPECT_EQ(flagsFor(std::string("// { dg-do run { target ") + selector + " } }\r\n"), wanted)
        << selector;
}

TEST(Directives, OptionsCountWhereTheirSelectorHolds) {
  EXPECT_EQ(flagsFor("// { dg-options \"-DA\" }\n// { dg-options \"-DB\" { target x86_64-*-* } }\n"
                     "/* { dg-additional-options { -DC } { target c++14_down } } */\n"
                     "/* { dg-additional-options -Dtarget } */"),
            "-DB -Dtarget -std=gnu++17");
  EXPECT_EQ(flagsFor("// { dg-require-effective-target c++20 }"), "-std=gnu++20");
  EXPECT_EQ(flagsFor("// { dg-skip-if \"too new\" { c++17 } }"), "-std=gnu++14");
  EXPECT_EQ(flagsFor("// { dg-skip-if \"\" { *-*-* } { \"-O0\" } { \"\" } }"), "-std=gnu++17");
}

TEST(Directives, LitTakesTheHighestStandardOfARange) {
  for (auto [range, wanted] :
       {std::pair("98-", "2b"), {"98-14", "14"}, {"17-20", "20"}, {"23-", "2b"}})
    EXPECT_EQ(flagsFor(std::string("// RUN: %clang %std_cxx") + range + " -S %s"),
              std::string("-std=c++") + wanted);
}

} // namespace
} // namespace unwindle::lowering
