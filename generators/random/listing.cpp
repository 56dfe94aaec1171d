#include "generators/random/listing.h"

#include <fmt/core.h>

namespace unwindle::random {

void Listing::statement(const std::string& text) {
  ++statements;
  add(text + ";");
}

void Listing::declaration(const std::string& text) {
  placeLabel();
  statement(text);
}

void Listing::declareFirst(const std::string& text) {
  ++statements;
  lines.insert(lines.begin() + 1, {1, text + ";"});
  for (size_t& line : returnPoints)
    ++line;
}

void Listing::open(const std::string& header) {
  ++statements;
  openPart(header);
}

void Listing::openPart(const std::string& header) {
  add(header.empty() ? "{" : header + " {");
  blocks.push_back({returnPoints.size()});
}

void Listing::reopen(const std::string& header) {
  leaveBlock();
  openPart("} " + header);
}

void Listing::close(const std::string& trailer) {
  leaveBlock();
  add(trailer.empty() ? "}" : "} " + trailer);
}

void Listing::markReturnPoint() {
  returnPoints.push_back(lines.size());
  add("");
}

std::string Listing::labelBehind(Random& random) {
  std::string& line = lines[random.pick(returnPoints)].text;
  if (line.empty())
    line = fmt::format("again{}{}:;", ++labels, labelSuffix);
  return line.substr(0, line.find(':'));
}

std::string Listing::labelAhead(Random& random) {
  std::string& owed = blocks[random.below(blocks.size() - 1)].owedLabel;
  if (owed.empty())
    owed = fmt::format("skip{}{}", ++labels, labelSuffix);
  return owed;
}

void Listing::placeLabel() {
  std::string& owed = blocks.back().owedLabel;
  if (!owed.empty())
    add(owed + ":;");
  owed.clear();
}

std::string Listing::text() const {
  std::string result;
  for (const Line& line : lines)
    if (!line.text.empty())
      result.append(2 * (indent + line.depth), ' ').append(line.text).push_back('\n');
  return result;
}

std::string Listing::oneLine() const {
  std::string result;
  for (const Line& line : lines)
    if (!line.text.empty())
      result.append(result.empty() ? "" : " ").append(line.text);
  return result;
}

void Listing::add(std::string text) { lines.push_back({blocks.size(), std::move(text)}); }

void Listing::leaveBlock() {
  placeLabel();
  returnPoints.resize(blocks.back().returnPointsOutside);
  blocks.pop_back();
}

} // namespace unwindle::random
