#pragma once

// The IR that a Clang has at each stage. The compiler under test runs every stage itself.

#include "lowering/compiler.h"

namespace unwindle::ir {

enum class Stage : uint8_t { Reference, FrontEnd, Optimiser, FuncletPreparation };
std::string_view nameOf(Stage stage);

std::vector<Stage> stagesOf(const lowering::Toolchain& toolchain, bool startsFromReference);

std::variant<std::string, lowering::Failure> textAfter(Stage stage, lowering::Toolchain toolchain,
                                                       const Source& source);

} // namespace unwindle::ir
