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

/// A C++ file, translated.
struct Case {
  /// Where an entry's body lies in the source, in bytes.
  struct Extent {
    size_t begin;
    size_t end;
    bool operator==(const Extent&) const = default;
  };

  core::Program program;
  /// One for each entry. None if the body is not plain text of the file itself.
  std::vector<std::optional<Extent>> bodies;
  /// The year of the standard that it was read under.
  unsigned standard = 2017;
  /// Something in it that is not standard C++, so that a compiler may refuse it.
  std::optional<std::string> extension;
  /// By the index of an entry: an attribute, pragma or extension that it depends on, and that the
  /// translation has passed over.
  std::map<uint32_t, std::string> unmodelled;
  /// The headers that it includes, without the system's.
  std::vector<std::string> ownHeaders;
  /// The initialisers of its globals are left out, and a native run must leave them out too.
  bool skipsStartup = false;
  bool operator==(const Case&) const = default;
};

/// Throws `InputError` if the source is not valid C++.
Case readCase(const Source& source, const Profile& profile = {});

} // namespace unwindle
