#include "harness/target/trace_reader.h"

namespace unwindle::harness {

namespace {

constexpr uint32_t wordsPerRecordLimit = 1 << 17;

} // namespace

TraceReader::TraceReader(const std::string& path, const core::Program& program)
    : file(path, std::ios::binary), isStubCallee(program.callees.size()) {
  for (const core::Function& function : program.functions)
    if (function.stub)
      isStubCallee[core::indexOf(function.stub->callee)] = true;
}

bool TraceReader::next(judge::Trace& trace) {
  auto read = [&](void* into, size_t size) {
    return file.rdbuf()->sgetn(static_cast<char*>(into), size) ==
           static_cast<std::streamsize>(size);
  };
  trace.clear();
  // A miscompiled program can write over the runtime's buffer, so nothing here is trusted.
  for (plan::Record record{};
       read(&record, sizeof record) && record.wordCount <= wordsPerRecordLimit;) {
    words.resize(record.wordCount);
    if (!read(words.data(), words.size() * sizeof(uint64_t)) || !isWellFormed(record))
      break;
    if (record.kind() != core::EventKind::Output)
      trace.add(record.kind(), record.id, words);
    else
      for (unsigned char byte :
           std::string_view(reinterpret_cast<const char*>(words.data()), record.id))
        trace.add(record.kind(), byte);
    if (record.kind() == core::EventKind::End)
      return true;
  }
  file.close();
  return false;
}

bool TraceReader::isWellFormed(const plan::Record& record) const {
  switch (record.kind()) {
  case core::EventKind::Call: return record.id < isStubCallee.size() && isStubCallee[record.id];
  case core::EventKind::Output: return record.id <= words.size() * sizeof(uint64_t);
  case core::EventKind::Return:
  case core::EventKind::Escape: return true;
  case core::EventKind::Residue: return words.size() == core::indexOf(core::Residue::Count);
  case core::EventKind::End:
    return record.id <= core::indexOf(core::Ending::MissingFunction) && words.size() == 1 &&
           (record.id != core::indexOf(core::Ending::Crash) || (words[0] > 0 && words[0] < 32));
  default: return false;
  }
}

} // namespace unwindle::harness
