#pragma once

#include <stdexcept>

namespace unwindle {

/// The user's call or input is at fault. The message is complete, and fit to show as it is.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace unwindle
