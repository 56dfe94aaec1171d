#include "reports/records/sweep.h"
#include <set>

namespace unwindle::records {

namespace {

template <class Record> void count(std::span<const Record> records, auto verdict, Sweep& sweep) {
  std::set<std::tuple<std::string, std::string, uint32_t>> entries;
  for (const Record& record : records) {
    llvm::StringRef construct = record.reason;
    construct = construct.split(" is not modelled").first.rtrim(',');
    if (record.verdict == verdict &&
        entries.emplace(record.file, record.entry, record.location.line).second)
      ++sweep.unsupported[construct.str()];
  }
}

} // namespace

void Sweep::tally(std::span<const Result> results) { count(results, Verdict::Unsupported, *this); }
void Sweep::tally(std::span<const Proof> proofs) {
  count(proofs, ProofVerdict::Unsupported, *this);
}

} // namespace unwindle::records
