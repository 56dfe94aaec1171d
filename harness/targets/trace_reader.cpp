#include "harness/targets/trace_reader.h"
#include "lowering/system/sandbox.h"

#include <bit>

namespace unwindle::targets {

namespace {

constexpr uint32_t wordsPerRecordLimit = 1 << 17;
constexpr size_t wordsPerRead = 1 << 13;

std::vector<uint64_t> wordsOf(const std::string& text) {
  std::vector<uint64_t> words((text.size() / sizeof(uint64_t)) + 1);
  text.copy(reinterpret_cast<char*>(words.data()), text.size());
  return words;
}

} // namespace

TraceReader::TraceReader(const std::string& path, const core::Program& program, size_t start)
    : file(path, std::ios::binary), isStubCallee(program.callees.size()) {
  file.seekg(start);
  for (const core::Function& function : program.functions)
    if (function.stub)
      isStubCallee[core::indexOf(function.stub->callee)] = true;
}

// A call into the stream for each record would be a tenth of the cost of judging.
bool TraceReader::take(size_t count) {
  if (filled - taken < count) {
    std::copy(buffer.begin() + taken, buffer.begin() + filled, buffer.begin());
    filled -= std::exchange(taken, 0);
    buffer.resize(std::max({buffer.size(), count, wordsPerRead}));
    file.read(reinterpret_cast<char*>(&buffer[filled]),
              (buffer.size() - filled) * sizeof(uint64_t));
    filled += file.gcount() / sizeof(uint64_t);
    if (filled < count)
      return false;
  }
  words = std::span(buffer).subspan(taken, count);
  taken += count;
  return true;
}

bool TraceReader::next(judge::Trace& trace) {
  trace.clear();
  // A miscompiled program can write over the runtime's buffer, so nothing here is trusted.
  while (take(1)) {
    auto record = std::bit_cast<plan::Record>(words[0]);
    if (record.wordCount > wordsPerRecordLimit || !take(record.wordCount) || !isWellFormed(record))
      break;
    if (record.kind() == core::EventKind::End &&
        record.id == core::indexOf(core::Ending::ForbiddenCall))
      trace.add(record.kind(), record.id, wordsOf(system::nameOfSystemCall(words[0])));
    else if (record.kind() == core::EventKind::Memory)
      trace.addMemory(words);
    else if (record.kind() != core::EventKind::Output)
      trace.add(record.kind(), record.id, words);
    else
      for (unsigned char byte :
           std::string_view(reinterpret_cast<const char*>(words.data()), record.id))
        trace.add(record.kind(), byte);
    if (record.kind() == core::EventKind::End)
      return true;
  }
  file.close();
  taken = filled;
  return false;
}

bool TraceReader::isWellFormed(const plan::Record& record) const {
  switch (record.kind()) {
  case core::EventKind::Call: return record.id < isStubCallee.size() && isStubCallee[record.id];
  case core::EventKind::Output: return record.id <= words.size() * sizeof(uint64_t);
  case core::EventKind::FailedAllocation:
  case core::EventKind::Memory:
  case core::EventKind::Return:
  case core::EventKind::Escape: return true;
  case core::EventKind::LeakReport: return words.size() == core::indexOf(core::LeakReport::Count);
  case core::EventKind::End:
    if (record.id == core::indexOf(core::Ending::MissingFunction))
      return !words.empty();
    return record.id <= core::indexOf(core::Ending::ForbiddenCall) && words.size() == 1 &&
           (record.id != core::indexOf(core::Ending::Crash) || (words[0] > 0 && words[0] < 32));
  default: return false;
  }
}

} // namespace unwindle::targets
