#pragma once

#include <map>
#include <set>
#include <string>

namespace unwindle::targets {

using SymbolSet = std::set<std::string, std::less<>>;

/// The symbols of an object file that a linker sees.
struct Symbols {
  SymbolSet defined;
  SymbolSet undefined;
};

/// None, if it is no object file.
Symbols symbolsOf(const std::string& objectPath);

/// Writes a copy with other names for some symbols. False if it is no object file.
bool renameSymbols(const std::string& from, const std::string& to,
                   const std::map<std::string, std::string>& names);

/// Takes out the table of functions that run before `main`. False if it is no object file.
bool dropInitializers(const std::string& objectPath);

} // namespace unwindle::targets
