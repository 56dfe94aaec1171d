#pragma once

// The IR that a Clang has at each stage. The compiler under test runs every stage itself.

#include "lowering/driver/compiler.h"

namespace unwindle::ir {

enum class Stage : uint8_t { Reference, FrontEnd, Optimiser, FuncletPreparation };
std::string_view nameOf(Stage stage);

std::vector<Stage> stagesOf(const driver::Toolchain& toolchain, bool startsFromReference);

std::variant<std::string, driver::Failure> textAfter(Stage stage, driver::Toolchain toolchain,
                                                     const Source& source);

} // namespace unwindle::ir
