#pragma once

// The pieces that JSON reports are made of.

#include "reports/records/finding.h"

#include <llvm/Support/JSON.h>

namespace unwindle::render {

/// Bytes that are not UTF-8 are replaced.
llvm::json::Value toValue(std::string_view text);
llvm::json::Value toValue(const records::ListedBug& bug);
llvm::json::Value toValue(const records::Difference& difference);
llvm::json::Value toValue(const records::Result& result);
llvm::json::Value toValue(const records::Build& build);
llvm::json::Value toValue(const records::Claim& claim);
llvm::json::Value toValue(const records::Standing& standing);
llvm::json::Value toValue(const records::Blame& blame);
llvm::json::Value toValue(const records::Variant& variant);
llvm::json::Value toValue(const records::Reproducer& reproducer);
llvm::json::Value toValue(const records::Finding& finding);
llvm::json::Value toValue(const records::Coverage& coverage);
llvm::json::Value toValue(const records::Traces::Path& path);
llvm::json::Value toValue(const records::Traces& traces);
llvm::json::Value toValue(const records::Health& health);

template <class Items> llvm::json::Array toArray(const Items& items) {
  llvm::json::Array array;
  for (const auto& item : items)
    array.push_back(toValue(item));
  return array;
}

std::string print(const llvm::json::Value& value);

} // namespace unwindle::render
