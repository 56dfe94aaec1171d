#pragma once

// What it takes, in C++, to define what an open case leaves undefined and to call its entries.

#include "oracle/case.h"

#include <map>

namespace unwindle::syntax {

struct Prototype {
  struct Parameter {
    std::string name;
    std::string type;
    bool isNumber;
    std::string value; ///< An expression that can be passed for it.
  };
  std::string name; ///< Qualified.
  std::vector<std::string> symbols;
  /// All of a definition that comes before its body.
  std::string head;
  std::vector<Parameter> parameters;
  std::string resultType;
  bool returnsNumber = false;
  std::string resultValue = {}; ///< Empty if there is no result.
  /// For a constructor or destructor of a class that is no aggregate: where its body closes.
  std::optional<size_t> classEnd = {};
};

struct Outline {
  std::vector<Prototype> undefined;
  std::vector<Prototype> entries;
  /// An expression of each type that a handler names.
  std::map<std::string, std::string> catchable;
};

Outline outline(const Source& source, const Profile& profile);

} // namespace unwindle::syntax
