// A miscompiled program may write anything in place of its traces. Whatever the reader lets through
// must be safe to judge, to explain and to show.

#include "harness/targets/trace_reader.h"
#include "lowering/system/files.h"
#include "oracle/judge/diagnosis.h"
#include "oracle/judge/render.h"

using namespace unwindle;

namespace {

constexpr const char* caseText = R"(
#include <cstdio>
struct A { A(int); A(const A&); ~A(); int n; };
struct T { T(); ~T() noexcept(false); };
int total;
double use(const A&, A, const char*, int*, bool);
A f(int n) {
  try { A a(n), b[2] = {1, 2}; T(), use(a, b[1], "text", &total, n > 0); std::puts("done"); }
  catch (int caught) { total += caught; delete new A(3); throw; }
  return A(4);
})";

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Case read = readCase({"case.cpp", caseText});
  static const machine::Code code(read.program);
  static const core::Entry& entry = read.program.entries[0];
  static const std::vector<paths::Path> all = paths::explore(code, entry).paths;
  static const system::TemporaryFolder folder;
  if (size == 0)
    return 0;
  const paths::Path& path = all[data[0] % all.size()];
  system::writeFile(folder / "traces", {reinterpret_cast<const char*>(data) + 1, size - 1});

  targets::TraceReader reader(folder / "traces", read.program);
  judge::Judge judge(code);
  judge::Habits habits;
  for (judge::Trace trace; reader.next(trace);) {
    judge.select(entry, path);
    judge::Judgement judgement = judge.judge(trace, habits);
    if (judgement.outcome == judge::Judgement::Outcome::Wrong)
      judge::diagnose(code, entry, path, trace, judgement, habits).expected.trace(&trace);
    judge::render(code, entry, path, trace, judge::Detail::Members);
  }
  return 0;
}
