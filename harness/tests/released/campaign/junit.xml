<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="unwindle">
  <testsuite name="release" tests="3" failures="1" errors="0" skipped="1">
    <testcase classname="release" name="generated cases"></testcase>
    <testcase classname="release" name="clang/linux/unwinding/missing/variable/temporary-throws"><failure message="new: &apos;a&apos; is never destroyed">== new clang/linux/unwinding/missing/variable/temporary-throws: 3 functions, on release
campaign/findings/clang_linux_unwinding_missing_variable_temporary-throws/case.cpp:9:14: miscompiled by clang++-22 -O0: &apos;a&apos; is never destroyed
    9 | void f() { B a(1); }
      |              ^ constructed here
  path      A@1(1) returns, B@2(@1) returns, ~A@1() throws
  expected  A@1(1) B@2(@1) ~A@1() throw ~B@2() escapes
  observed  A@1(1) B@2(@1) ~A@1() throw        escapes
  rule      [except.ctor] unwinding destroys every automatic object that is fully constructed
  replay    unwindle check campaign/findings/clang_linux_unwinding_missing_variable_temporary-throws/case.cpp -c &apos;clang++-22 -O0&apos; --entry f --path &apos;~A#1=throw&apos;
  stage     front end
  evidence  its IR is the first that is proved wrong
  level     -O0 is the lowest that fails
  fails on  clang++-23, clang++-22, clang++-19, clang++-16, clang++-14
  case      campaign/findings/clang_linux_unwinding_missing_variable_temporary-throws/case.cpp
</failure></testcase>
    <testcase classname="release" name="clang/linux/unwinding/missing/returned-variable/destructor-throws"><skipped message="known: The returned object leaks when a destructor throws; llvm/llvm-project #12658"/></testcase>
  </testsuite>
</testsuites>
