#pragma once

// Requests and replies as bytes. They are never stored, and both ends are of one release.

#include "harness/campaign/schedule/work.h"
#include "oracle/input_error.h"
#include "reports/records/json_reader.h"
#include "reports/render/json.h"

namespace unwindle::campaign::wire {

/// The parts of each record that travel. One list serves to write and to read.
inline auto partsOf(Source& it) { return std::tie(it.path, it.text); }
inline auto partsOf(triage::Fault& it) { return std::tie(it.signature, it.result, it.method); }
inline auto partsOf(core::Situation& it) { return std::tie(it.cleanup, it.exit, it.construct); }
inline auto partsOf(triage::Replay& it) { return std::tie(it.outcome, it.bugs); }
inline auto partsOf(Job& it) { return std::tie(it.source, it.functions, it.compilerBuilds); }
inline auto partsOf(JobResults& it) { return std::tie(it.runs, it.proofs); }
inline auto partsOf(ReducedFailure& it) { return std::tie(it.failure, it.replays); }
inline auto partsOf(Explanation& it) { return std::tie(it.blame, it.reproducer); }
inline auto partsOf(StoredFailure& it) {
  return std::tie(it.id, it.bucket, it.build, it.compiler, it.source, it.fault, it.state);
}
template <class First, class Second> auto partsOf(std::pair<First, Second>& it) {
  return std::tie(it.first, it.second);
}

/// Writes values, or reads them back. A compiler build travels as its place in the list of builds.
class Message {
public:
  explicit Message(const CompilerBuilds& builds) : builds(builds) {}
  Message(const CompilerBuilds& builds, std::string_view received)
      : builds(builds), unread(received) {}

  template <class... Values> Message& put(Values... values) {
    (pass(values), ...);
    return *this;
  }
  template <class Value> Value take() {
    Value value{};
    pass(value);
    return value;
  }
  const std::string& bytes() const { return written; }

private:
  void passBytes(char* data, size_t count) {
    if (!unread) {
      written.append(data, count);
      return;
    }
    requireAtMost(count, unread->size());
    unread->remove_prefix(unread->copy(data, count));
  }

  static void requireAtMost(size_t number, size_t most) {
    if (number > most)
      throw InputError(
          "a message between machines is garbled; install one build of unwindle on all");
  }

  template <class Items> void passSize(Items& items) {
    size_t size = items.size();
    pass(size);
    requireAtMost(size, unread ? unread->size() : size);
    items.resize(size);
  }

  template <class Record> void passAsJson(Record& record, Record (*parse)(std::string_view)) {
    std::string json = unread ? "" : render::toJson(record);
    pass(json);
    if (unread)
      record = parse(json);
  }

  template <class Value> void pass(Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>)
      passBytes(reinterpret_cast<char*>(&value), sizeof value);
    else
      std::apply([this](auto&... parts) { (this->pass(parts), ...); }, partsOf(value));
  }
  template <class Item> void pass(std::vector<Item>& items) {
    passSize(items);
    for (Item& item : items)
      pass(item);
  }
  void pass(std::string& text) {
    passSize(text);
    passBytes(text.data(), text.size());
  }
  void pass(std::optional<Seconds>& time) {
    std::pair given(time.has_value(), time.value_or(Seconds()).count());
    pass(given);
    time = given.first ? std::optional(Seconds(given.second)) : std::nullopt;
  }
  void pass(const CompilerBuild*& compilerBuild) {
    size_t place = unread ? 0 : compilerBuild - builds.data();
    pass(place);
    requireAtMost(place, builds.size() - 1);
    compilerBuild = &builds[place];
  }
  void pass(records::Result& result) {
    passAsJson(result, records::parseResult);
    pass(result.unreachedLines);
    pass(result.leftOut);
    pass(result.gotNoAnswer);
    pass(result.lackedSpace);
    pass(result.situations);
  }
  void pass(records::Blame& blame) { passAsJson(blame, records::parseBlame); }
  void pass(records::Reproducer& reproducer) { passAsJson(reproducer, records::parseReproducer); }

  const CompilerBuilds& builds;
  std::optional<std::string_view> unread;
  std::string written;
};

} // namespace unwindle::campaign::wire
