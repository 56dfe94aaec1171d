#pragma once

#include "oracle/core/program.h"
#include "oracle/profile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>
#include <map>

namespace unwindle {

struct Source {
  std::string path; ///< For messages, and to find the headers beside it.
  std::string text;

  bool isC() const { return path.ends_with(".c") || path.ends_with(".i"); }
  /// By the suffixes that the drivers of GCC and Clang take.
  bool isUnprocessedSource() const {
    return llvm::is_contained({".c", ".C", ".cc", ".CC", ".cp", ".cpp", ".CPP", ".cxx", ".CXX",
                               ".c++", ".C++", ".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".iim"},
                              llvm::sys::path::extension(path));
  }
  bool isPreprocessed() const { return path.ends_with(".ii") || path.ends_with(".i"); }
  bool isCoreText() const { return llvm::StringRef(path).ends_with_insensitive(".core"); }
  bool isIr() const { return llvm::StringRef(path).ends_with_insensitive(".ll"); }
};

/// A part of the source, in bytes.
struct Extent {
  size_t begin = 0;
  size_t end = 0;
  bool operator==(const Extent&) const = default;
};

/// Something that the translation takes for granted, and that a right compiler may have otherwise.
struct Assumption {
  enum class Kind : uint8_t {
    Unmodelled, ///< An attribute, a pragma or the like, which the translation has passed over.
    // Facts from our Clang. The `test` of one compiles only where it holds.
    Untestable,
    InPlace, ///< The test is an expression, which stands for the `site`.
    AtEnd,   ///< The test is a condition, which is valid after the whole file.
    // A fact from our calling convention. The `test` names a class.
    Passing,
  };

  std::string what;
  Kind kind = Kind::Unmodelled;
  std::string test = {};
  Extent site = {};
  std::vector<uint32_t> entries = {}; ///< Those that depend on it.

  bool operator==(const Assumption&) const = default;
};

/// A C++ file, translated.
struct Case {
  core::Program program;
  /// One for each entry. None if the body is not plain text of the file itself.
  std::vector<std::optional<Extent>> bodies;
  /// The year of the standard that it was read under.
  unsigned standard = 2017;
  /// Something in it that is not standard C++, so that a compiler may refuse it.
  std::optional<std::string> extension;
  std::vector<Assumption> assumptions;
  /// The first and last line of each templated function that nothing instantiates.
  std::vector<std::pair<uint32_t, uint32_t>> unusedTemplates;
  /// The headers that it includes, without the system's.
  std::vector<std::string> ownHeaders;
  /// The initialisers of its globals are left out, and a native run must leave them out too.
  bool skipsStartup = false;
  bool operator==(const Case&) const = default;
};

/// Throws `InputError` if the source is not valid C++.
Case readCase(const Source& source, const Profile& profile = {});

} // namespace unwindle
