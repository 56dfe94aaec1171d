#pragma once

#include "oracle/case.h"

#include <filesystem>

namespace unwindle::system {

/// Throws `InputError` if the file cannot be read, is not text, or is past the limit on size.
Source readSource(const std::string& path);

/// Throws `std::system_error` if not all of it could be written.
void writeFile(const std::filesystem::path& path, std::string_view contents);

/// The user's folder for what unwindle keeps between commands.
std::filesystem::path cacheFolder();

/// A private folder that is removed with its contents.
class TemporaryFolder {
public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string path() const { return root.string(); }
  std::string operator/(std::string_view name) const { return (root / name).string(); }

private:
  std::filesystem::path root;
};

} // namespace unwindle::system
