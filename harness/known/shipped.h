#pragma once

// The shipped list. Its titles, and the matching of bugs to tracker entries, are model-labelled.

#include "harness/known/bug.h"

namespace unwindle::known {

struct Row {
  const char* name;
  const char* title;
  std::vector<std::string_view> cases; ///< In corpus/.
  void (*model)(Editor&) = nullptr;
  const char* tracker = "";
  /// A release from this one on has been seen to be right, so there the bug would be a regression.
  unsigned fixedIn = 0;
  bool corrupts = false;
  bool alwaysCrashes = false;
};

std::vector<Row> bugsOfClang();
std::vector<Row> bugsOfGcc();

} // namespace unwindle::known
