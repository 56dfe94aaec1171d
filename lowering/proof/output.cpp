// Text: printing and comparing it. Only what is constant on a path can be printed.

#include "lowering/proof/runner.h"
#include "oracle/machine/format.h"

namespace unwindle::proof {

uint64_t Runner::printable(Value value) {
  std::optional<uint64_t> bits = terms.valueOf(defined(value, "printing or comparing"));
  if (!bits)
    machine::unsupported("text that depends on what the environment decides");
  return *bits;
}

void Runner::output(uint64_t stream, std::string_view text) {
  for (unsigned char byte : text)
    side->output.insert(side->output.begin(), stream << 8 | byte);
}

void Runner::outputBytes(uint64_t stream, Value start, uint64_t size) {
  Place place = locate(start, size);
  for (uint64_t index = 0; index < size; ++index)
    output(stream, std::string(1, printable(read(place + index, 1))));
}

// The oracle's formatter reads strings from a memory of its own kind.
Value Runner::print(uint64_t stream, Value format,
                    llvm::ArrayRef<std::pair<core::Type, Value>> arguments) {
  std::string pattern = readString(format);
  if (pattern.find("%p") != std::string::npos || pattern.find("%.") != std::string::npos)
    for (auto [type, value] : arguments)
      if (type == core::Type::Ptr)
        machine::unsupported("printing an address, or part of a string,");
  machine::Memory strings;
  llvm::SmallVector<uint64_t, 8> passed;
  for (auto [type, value] : arguments) {
    passed.push_back(indexOf(type));
    if (type != core::Type::Ptr) {
      passed.push_back(core::fromBits(type, printable(value)));
      continue;
    }
    std::string text = readString(value);
    machine::Pointer copy = strings.allocate(text.size() + 1, core::Origin::Malloc);
    for (size_t index = 0; index <= text.size(); ++index)
      strings.store(copy + index, core::Type::U8, static_cast<uint8_t>(text[index]));
    passed.push_back(copy.bits);
  }
  std::string text;
  for (const machine::Piece& piece :
       machine::formatPieces(pattern, passed, strings, interface.program.platform)) {
    if (!std::holds_alternative<std::string>(piece))
      machine::unsupported("printing an address");
    text += std::get<std::string>(piece);
  }
  output(stream, text);
  return number(32, text.size());
}

Value Runner::compareBytes(Value left, Value right, uint64_t size, bool stopsAtZero) {
  for (uint64_t index = 0; index < size; ++index) {
    auto byteOf = [&](Value start) {
      return printable(read(locate(pointerTo(placeOf(start) + index), 1), 1));
    };
    uint64_t first = byteOf(left);
    if (uint64_t second = byteOf(right); first != second || (stopsAtZero && first == 0))
      return number(32, first - second);
  }
  return number(32, 0);
}

} // namespace unwindle::proof
