#pragma once

// A fault of the engine that runs a module, where the compiler's output may be right.

#include "reports/records/result.h"

namespace unwindle::records {

/// The symptom of a difference that it made.
constexpr std::string_view engineSymptom = "cranelift";

/// How the reason begins where the engine refuses a module. That is the compiler's fault.
constexpr std::string_view invalidModule = "error: its WebAssembly is not valid: ";

/// How the account of an engine's fault begins.
std::string nameEngine(std::string_view configuration);

/// The configuration of the engine that is at fault, if one is.
std::optional<std::string> engineAtFaultIn(const Result& result);

} // namespace unwindle::records
