#pragma once

#include <stdexcept>

namespace unwindle {

/// The user's call or input is at fault. The message is complete, and fit to show as it is.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The input is too large to be read, so no compiler need be tried on it.
class PastLimit : public InputError {
public:
  using InputError::InputError;
};

} // namespace unwindle
