#include "reports/render/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace unwindle::render {

std::string printable(std::string_view text) {
  std::string safe;
  for (unsigned char byte :
       llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text)) {
    if (byte == '\t')
      safe += ' ';
    else if (byte < ' ' || byte == 0x7f)
      safe += fmt::format("\\x{:02x}", byte);
    else if (byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2'))
      safe.replace(safe.size() - 1, 1, fmt::format("\\u{:04x}", byte));
    else
      safe += static_cast<char>(byte);
  }
  return safe;
}

std::string printableLines(std::string_view text) {
  std::vector<std::string> lines;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    lines.push_back(printable(line));
  return llvm::join(lines, "\n");
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string place(const std::string& file, core::Location location) {
  return location.line == 0 ? file : fmt::format("{}:{}:{}", file, location.line, location.column);
}

std::string tabulate(const std::map<std::string, unsigned>& counts) {
  std::multimap<unsigned, std::string, std::greater<>> commonestFirst;
  for (const auto& [name, count] : counts)
    commonestFirst.emplace(count, name);
  std::string text;
  for (const auto& [count, name] : commonestFirst)
    text += fmt::format("{:>6}  {}\n", count, printable(name));
  return text;
}

} // namespace unwindle::render
