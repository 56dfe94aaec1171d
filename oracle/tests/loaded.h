#pragma once

#include "oracle/case.h"
#include "oracle/judge/execution.h"
#include "oracle/judge/render.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle {

/// A case that is ready to run, and its last entry.
struct Loaded {
  explicit Loaded(const std::string& text, const Profile& profile = {})
      : translated(readCase({"case.cpp", text}, profile)), code(translated.program),
        entry(translated.program.entries.back()) {}

  paths::Path path(std::string_view text) const {
    return paths::parsePath(text, translated.program);
  }

  std::string show(const paths::Path& on, const judge::Trace& trace) const {
    return llvm::join(judge::render(code, entry, on, trace, judge::Detail::Calls).tokens, " ");
  }

  std::string trace(std::string_view pathText = "") const {
    paths::Path on = path(pathText);
    return show(on, judge::execute(code, entry, on).trace());
  }

  Case translated;
  machine::Code code;
  const core::Entry& entry;
};

} // namespace unwindle
