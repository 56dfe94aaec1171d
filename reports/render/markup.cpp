#include "reports/render/markup.h"

#include "reports/render/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace unwindle::render {

std::string escapeMarkup(std::string_view text) {
  std::string safe = printableLines(text);
  // XML allows these two characters nowhere.
  for (const char* forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"})
    for (size_t at = safe.find(forbidden); at != std::string::npos; at = safe.find(forbidden, at))
      safe.replace(at, 3, "\xef\xbf\xbd");
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(safe, stream);
  return escaped;
}

} // namespace unwindle::render
