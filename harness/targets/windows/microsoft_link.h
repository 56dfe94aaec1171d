#pragma once

// What a link for Windows needs, here or on another machine.

#include <map>
#include <string>
#include <vector>

namespace unwindle::targets {

/// Each has a wrapper in harness/targets/windows/runtime.
constexpr std::string_view wrappedWindowsFunctions[] = {
    "atexit",   "__cxa_atexit", "__tlregdtor", "__cxa_thread_atexit",
    "exit",     "_exit",        "_Exit",       "abort",
    "_assert",  "_wassert",     "free",        "setvbuf",
    "setbuf",   "printf",       "fprintf",     "sprintf",
    "snprintf", "malloc",       "calloc",      "strdup"};

// Recursion that the oracle accepts must fit, and each active handler keeps kilobytes of stack.
constexpr unsigned windowsStackSize = 128 << 20;

/// For link.exe and lld-link alike. They make `program.exe`.
inline std::vector<std::string> microsoftLinkFlags() {
  return {"/nodefaultlib",      "/entry:unwindleStart",
          "/subsystem:console", "/stack:" + std::to_string(windowsStackSize),
          "/opt:noicf",         "/out:program.exe"};
}

/// A case may declare the placement forms of new and delete itself.
inline std::map<std::string, std::string> microsoftPlacementAliases() {
  return {{"??2@YAPEAX_KPEAX@Z", "unwindlePlace"},
          {"??_U@YAPEAX_KPEAX@Z", "unwindlePlace"},
          {"??3@YAXPEAX0@Z", "unwindlePlace"},
          {"??_V@YAXPEAX0@Z", "unwindlePlace"}};
}

} // namespace unwindle::targets
