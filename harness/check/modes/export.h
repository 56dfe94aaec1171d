#pragma once

// Cases that are compiled and run on another machine, which has Windows and nothing of ours.

#include "harness/check/explored_case.h"
#include "lowering/driver/flags.h"

#include <filesystem>

namespace unwindle::check {

constexpr int exportFormat = 2;
constexpr const char* exportManifest = "export.json";

/// Writes the cases, their paths, the runtime and `run.bat` to a new or empty folder. `flags` are
/// for the oracle, and may name an exception model as Microsoft's compiler does. Throws
/// `InputError`.
void exportCases(std::span<const Source> sources, const driver::Flags& flags,
                 const CheckOptions& checkOptions, const std::filesystem::path& folder);

/// Judges the traces that `run.bat` has left in such a folder.
std::vector<records::Result> judgeExport(const std::filesystem::path& folder);

} // namespace unwindle::check
