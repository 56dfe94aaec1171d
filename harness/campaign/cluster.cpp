#include "harness/campaign/cluster.h"

#include "harness/campaign/crew.h"
#include "harness/campaign/wire.h"

#include <fmt/format.h>

namespace unwindle::harness {

namespace {

using wire::Message;

enum class Errand : uint8_t { Examine, Replay, Study, Explain };

// A few seconds of work: much more than the sending costs, and little to lose with a worker.
constexpr unsigned seedsInRemoteShard = 4;

class RemoteCrew : public Crew {
public:
  RemoteCrew(const Cluster& cluster, const Settings& settings, const Roster& roster)
      : cluster(cluster), settings(settings), roster(roster) {
    Message terms(roster);
    terms.put(settings.paths, settings.proves, roster.size());
    for (const Contender& each : roster)
      terms.put(each.name, each.compiler.command(),
                each.compiler.baseline() ? each.compiler.baseline()->command() : "",
                each.compiler.version(), each.fingerprint);
    cluster.enlist(terms.bytes(), settings.timeLimit().value_or(Seconds::max()).count());
  }

  unsigned size() override { return std::min(cluster.capacity(), settings.jobs.value_or(~0U)); }
  unsigned seedsInShard() const override { return seedsInRemoteShard; }

  std::vector<Examination> examine(std::span<const Assignment> shard) override {
    return ask<std::vector<Examination>>(Errand::Examine, std::vector(shard.begin(), shard.end()));
  }
  Replay replay(const Specimen& specimen, const Contender& contender) override {
    return ask<Replay>(Errand::Replay, specimen, &contender);
  }
  Study study(const Specimen& specimen, const Contender& contender,
              std::optional<Seconds> allowance) override {
    return ask<Study>(Errand::Study, specimen, &contender, allowance);
  }
  Explanation explain(const Specimen& specimen, const Contender& contender) override {
    return ask<Explanation>(Errand::Explain, specimen, &contender);
  }

private:
  template <class Reply, class... Values> Reply ask(const Values&... values) {
    std::string reply = cluster.perform(Message(roster).put(values...).bytes());
    return Message(roster, reply).take<Reply>();
  }

  const Cluster& cluster;
  const Settings& settings;
  const Roster& roster;
};

Contender matchingContender(Message& terms) {
  Contender own({terms.take<std::string>(), terms.take<std::string>(), terms.take<std::string>()});
  if (auto version = terms.take<std::string>(); version != own.compiler.version())
    throw InputError(fmt::format("its '{}' is version {}, not {}", own.compiler.command(),
                                 own.compiler.version(), version));
  // A patched build keeps its version.
  if (auto fingerprint = terms.take<std::string>(); fingerprint != own.fingerprint)
    throw InputError(fmt::format("its '{}' is another build of version {}, with the fingerprint "
                                 "{}, not {}",
                                 own.compiler.command(), own.compiler.version(), own.fingerprint,
                                 fingerprint));
  own.requireDetection();
  return own;
}

std::string replyTo(Message errand, const Settings& settings, const Roster& roster) {
  LocalCrew crew(settings, roster);
  Message reply(roster);
  auto kind = errand.take<Errand>();
  if (kind == Errand::Examine)
    return reply.put(crew.examine(errand.take<std::vector<Assignment>>())).bytes();
  auto specimen = errand.take<Specimen>();
  const Contender& contender = *errand.take<const Contender*>();
  if (kind == Errand::Replay)
    return reply.put(crew.replay(specimen, contender)).bytes();
  if (kind == Errand::Study)
    return reply.put(crew.study(specimen, contender, errand.take<std::optional<Seconds>>()))
        .bytes();
  return reply.put(crew.explain(specimen, contender)).bytes();
}

} // namespace

std::unique_ptr<Crew> enlistCrew(const Cluster& cluster, const Settings& settings,
                                 const Roster& roster) {
  return std::make_unique<RemoteCrew>(cluster, settings, roster);
}

struct Worker::State {
  Settings settings;
  Roster roster;
};

Worker::Worker(const std::string& terms) : state(std::make_shared<State>()) {
  Message given(state->roster, terms);
  state->settings.paths = given.take<uint32_t>();
  state->settings.proves = given.take<bool>();
  for (auto count = given.take<size_t>(); count != 0; --count)
    state->roster.push_back(matchingContender(given));
}

std::string Worker::serve(const std::string& errand) const {
  std::string reply = replyTo({state->roster, errand}, state->settings, state->roster);
  requireFreeSpace();
  if (llvm::any_of(state->roster, std::mem_fn(&Contender::wasReplaced)))
    throw InputError("one of its compilers has been replaced");
  return reply;
}

} // namespace unwindle::harness
