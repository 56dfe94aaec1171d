// Corners of the ABIs, where a right compiler is easily blamed.

#include "harness/tests/runtime_choice.h"
#include "harness/tests/shell.h"

namespace unwindle::harness {
namespace {

using testing::HasSubstr;

const std::string onLinux = "check -c g++-12 -c 'clang++-22 -O2'";
const std::string onMsvc = " -c 'clang++-22 -O2 --target=x86_64-pc-windows-msvc'";
const std::string byProof = "prove -c clang++-22";

class AbiCorner : public Shell {
protected:
  void expectRight(const std::string& command, const std::string& text) const {
    system::Outcome outcome = judge(command, text);
    EXPECT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  }
  void expectUnsettled(const std::string& command, const std::string& cause,
                       const std::string& text) const {
    system::Outcome outcome = judge(command, text);
    EXPECT_EQ(outcome.code, 3) << outcome.output << outcome.errors;
    EXPECT_THAT(outcome.output, HasSubstr(cause));
  }
  system::Outcome judge(const std::string& command, const std::string& text) const {
    write("case.cpp", text);
    return shell("unwindle " + command + " case.cpp");
  }
};

TEST_F(AbiCorner, MakeExceptionPtrFreesWhatItCouldNotCopy) {
  expectRight(onLinux, R"(#include <exception>
    struct E { E(); E(const E&); ~E(); };
    void f() { std::exception_ptr kept = std::make_exception_ptr(E()); })");
}

TEST_F(AbiCorner, OneExceptionCannotBeInFlightTwice) {
  std::string text = R"(struct G { ~G() { try { throw; } catch (int) {} } };
    void f() { try { throw 1; } catch (...) { G g; throw; } })";
  expectUnsettled(onLinux, "already in flight", text);
  expectUnsettled(byProof, "already in flight", text);
}

TEST_F(AbiCorner, AReferenceToAThrownPointerMayBeToTheExceptionOrToACopy) {
  std::string text = R"(int n; void note(bool) noexcept;
    void f() {
      try { throw &n; }
      catch (int* const& p) { try { throw; } catch (int* const& q) { note(&p == &q); note(q == &n); } }
    })";
  expectRight(onLinux, text);
  expectUnsettled("check" + onMsvc, "a reference to a pointer", text);
  expectUnsettled(byProof, "rethrow_exception", R"(#include <exception>
    int n;
    bool f() {
      try { try { throw &n; } catch (...) { std::rethrow_exception(std::current_exception()); } }
      catch (int* const& p) { return p == &n; }
    })");
}

TEST_F(AbiCorner, WhatTheAbiCannotDoBlamesNobody) {
  expectUnsettled(onLinux, "aligned to more than 16",
                  "struct alignas(32) E {}; void g(); void f() { try { g(); } catch (E&) {} }");
  expectRight(onLinux,
              "struct E {}; struct Big { E all[32]; }; void g(Big); void f() { g(Big()); }");
  expectUnsettled(onLinux, "a base at another address", R"(// flags: -std=c++20
    #include <new>
    struct B { int n; void operator delete(B*, std::destroying_delete_t); };
    struct D : B { virtual ~D() {} };
    void f() { D d; D* p = &d; delete p; })");
  expectUnsettled(onLinux, "whose size the ABI cannot tell", R"(void note(long) noexcept;
    void operator delete(void*, unsigned long size) noexcept { note(size); }
    struct B { virtual ~B() {} }; struct D : B { long more[8]; };
    void f() { B* p = new D; ::delete p; })");
}

TEST_F(AbiCorner, APackedClassWithAMemberPointerGoesOnTheStack) {
  expectRight(onLinux, R"(struct E; struct __attribute__((packed)) P { int n; int E::* member; };
    void g(P, int); void f() { g(P{1, nullptr}, 2); })");
}

TEST_F(AbiCorner, ASelectorMeansNothingInAnotherFunction) {
  std::string text = "void g(); int f() { try { g(); } catch (int) { return 1; } return 0; }";
  write("case.cpp", text);
  ASSERT_EQ(
      shell(
          R"sh(clang++-22 -S -emit-llvm case.cpp && sed 's/= call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi).*/= call i32 @apart()/
$a define internal i32 @apart() { %n = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) ret i32 %n }' case.ll >apart.ll
unwindle prove case.cpp case.ll)sh")
          .code,
      0);
  EXPECT_NE(shell("unwindle prove case.cpp apart.ll").code, 0);
  EXPECT_THAT(shell("unwindle prove case.cpp apart.ll").output, HasSubstr("f: "));
}

TEST_F(AbiCorner, MicrosoftDoesNotEnforceThrowBeforeCxx17) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  expectUnsettled("check" + onMsvc, "an exception from a nothrow function",
                  "// flags: -std=c++14\nvoid f() throw() { throw 1; }");
}

TEST_F(AbiCorner, AFilterThatWritesTheRecordIsNotModelled) {
  std::string text = R"(#include <windows.h>
    void f() {
      __try { RaiseException(1, 0, 0, 0); }
      __except (GetExceptionInformation()->ExceptionRecord->ExceptionCode = 2, 1) {}
    })";
  for (const char* command : {"check", "prove"})
    expectUnsettled(command + onMsvc, "a write to the record", text);
}

TEST_F(AbiCorner, ARethrownStructuredExceptionKeepsItsFlags) {
  UNWINDLE_REQUIRE_MICROSOFT_RUNTIME();
  expectRight("check -c 'clang++-22 --target=x86_64-pc-windows-msvc -fasync-exceptions'",
              R"(#include <windows.h>
    static void relay() { try { RaiseException(0xe0000001, 0, 0, 0); } catch (...) { throw; } }
    unsigned f() {
      unsigned flags = 9;
      __try { relay(); } __except (flags = GetExceptionInformation()->ExceptionRecord->ExceptionFlags, 1) {}
      return flags;
    })");
}

TEST_F(AbiCorner, EhaPromisesNoFaultInACalleeOrFarFromNull) {
  expectUnsettled("check" + onMsvc, "2 results: 2 inconclusive", R"(// flags: -fasync-exceptions
    struct Wide { char gap[0x20000]; int n; };
    int far() { Wide* p = nullptr; __try { return p->n; } __except (1) { return 1; } }
    int outlined() { int* p = nullptr; __try { __try {} __finally { *p = 1; } } __except (1) { return 1; } return 0; })");
}

TEST_F(AbiCorner, ACleanupThatNeverEndsStillHasAPlaceToUnwindTo) {
  expectRight("prove" + onMsvc, R"(void g(); [[noreturn]] void die(); static int asked;
    int f() { __try { __try { g(); } __finally { die(); } } __except (++asked) { return asked; } })");
}

} // namespace
} // namespace unwindle::harness
