// Core text is refused with a message, or survives printing and runs without harm.

#include "oracle/input_error.h"
#include "oracle/paths/explore.h"
#include "oracle/text/parser.h"
#include "oracle/text/printer.h"

using namespace unwindle;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  core::Program program;
  try {
    program = core::text::parse({reinterpret_cast<const char*>(data), size}, "case.core");
  } catch (const InputError&) {
    return 0;
  }
  if (core::text::parse(core::text::print(program), "printed.core") != program)
    std::abort();
  machine::Code code(program);
  // A closed case may take a hundred million steps.
  for (const core::Entry& entry : program.entries)
    if (!entry.isMain)
      paths::explore(code, entry, 4);
  return 0;
}
