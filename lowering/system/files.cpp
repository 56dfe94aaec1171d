#include "lowering/system/files.h"

#include "oracle/input_error.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <cstdlib>
#include <fstream>

namespace unwindle::system {

namespace {

constexpr uintmax_t sourceLimit = 16 << 20;

} // namespace

Source readSource(const std::string& path) {
  std::error_code problem;
  std::filesystem::file_status status = std::filesystem::status(path, problem);
  if (std::filesystem::is_character_file(status) && path != "/dev/stdin")
    throw InputError(path + ": this is a device, not a file");
  if (std::filesystem::is_regular_file(status) && std::filesystem::file_size(path) > sourceLimit)
    throw InputError(path + ": a case may be at most 16 MiB");
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    throw InputError(path + ": " + file.getError().message());
  llvm::StringRef text = (*file)->getBuffer();
  if (text.contains('\0'))
    throw InputError(path + ": this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  text.consume_front("\xEF\xBB\xBF");
  return {path, text.str()};
}

void writeFile(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

std::filesystem::path cacheFolder() {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder))
    throw InputError("there is no cache folder: set HOME or XDG_CACHE_HOME");
  return std::filesystem::absolute(folder.c_str()) / "unwindle";
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string pattern = std::filesystem::absolute(parent / "unwindle-XXXXXX");
  if (!mkdtemp(pattern.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
  root = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root, ignored);
}

} // namespace unwindle::system
