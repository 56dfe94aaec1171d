#pragma once

// The pieces that JSON reports are made of.

#include "reports/result.h"

#include <llvm/Support/JSON.h>

namespace unwindle::reports {

/// Bytes that are not UTF-8 are replaced.
llvm::json::Value toValue(std::string_view text);
llvm::json::Value toValue(const Difference& difference);
llvm::json::Value toValue(const Result& result);

template <class Items> llvm::json::Array toArray(const Items& items) {
  llvm::json::Array array;
  for (const auto& item : items)
    array.push_back(toValue(item));
  return array;
}

std::string print(const llvm::json::Value& value);

} // namespace unwindle::reports
