#include "harness/campaign/cluster/cluster.h"

#include "harness/campaign/cluster/wire.h"
#include "harness/campaign/schedule/executor.h"

#include <fmt/format.h>

namespace unwindle::campaign {

namespace {

using wire::Message;

enum class Request : uint8_t { RunJobs, Replay, Reduce, Explain };

// A few seconds of work: much more than the sending costs, and little to lose with a worker.
constexpr unsigned seedsInRemoteShard = 4;

class RemoteExecutor : public Executor {
public:
  RemoteExecutor(const Cluster& cluster, const Settings& settings, const CompilerBuilds& builds)
      : cluster(cluster), settings(settings), builds(builds) {
    Message terms(builds);
    terms.put(printKnownBugs(settings), settings.paths, settings.proves, builds.size());
    for (const CompilerBuild& each : builds)
      terms.put(each.name, each.compiler.command(),
                each.compiler.baseline() ? each.compiler.baseline()->command() : "",
                each.compiler.version(), each.fingerprint);
    cluster.start(terms.bytes(), settings.timeLimit().value_or(Seconds::max()).count());
  }

  unsigned size() override { return std::min(cluster.capacity(), settings.jobs.value_or(~0U)); }
  unsigned seedsInShard() const override { return seedsInRemoteShard; }

  std::vector<JobResults> runJobs(std::span<const Job> shard) override {
    return ask<std::vector<JobResults>>(Request::RunJobs, std::vector(shard.begin(), shard.end()));
  }
  triage::Replay replay(const StoredFailure& failure, const CompilerBuild& compilerBuild) override {
    return ask<triage::Replay>(Request::Replay, failure, &compilerBuild);
  }
  ReducedFailure reduceFailure(const StoredFailure& failure, const CompilerBuild& compilerBuild,
                               std::optional<Seconds> allowance) override {
    return ask<ReducedFailure>(Request::Reduce, failure, &compilerBuild, allowance);
  }
  Explanation explain(const StoredFailure& failure, const CompilerBuild& compilerBuild) override {
    return ask<Explanation>(Request::Explain, failure, &compilerBuild);
  }

private:
  template <class Reply, class... Values> Reply ask(const Values&... values) {
    std::string reply = cluster.perform(Message(builds).put(values...).bytes());
    return Message(builds, reply).take<Reply>();
  }

  const Cluster& cluster;
  const Settings& settings;
  const CompilerBuilds& builds;
};

CompilerBuild matchingCompilerBuild(Message& terms) {
  CompilerBuild own(
      {terms.take<std::string>(), terms.take<std::string>(), terms.take<std::string>()});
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

std::string replyTo(Message request, Executor& executor, const CompilerBuilds& builds) {
  Message reply(builds);
  auto kind = request.take<Request>();
  if (kind == Request::RunJobs)
    return reply.put(executor.runJobs(request.take<std::vector<Job>>())).bytes();
  auto failure = request.take<StoredFailure>();
  const CompilerBuild& compilerBuild = *request.take<const CompilerBuild*>();
  if (kind == Request::Replay)
    return reply.put(executor.replay(failure, compilerBuild)).bytes();
  if (kind == Request::Reduce)
    return reply
        .put(executor.reduceFailure(failure, compilerBuild, request.take<std::optional<Seconds>>()))
        .bytes();
  return reply.put(executor.explain(failure, compilerBuild)).bytes();
}

} // namespace

std::unique_ptr<Executor> makeRemoteExecutor(const Cluster& cluster, const Settings& settings,
                                             const CompilerBuilds& builds) {
  return std::make_unique<RemoteExecutor>(cluster, settings, builds);
}

struct Worker::State {
  Settings settings;
  CompilerBuilds builds;
  std::optional<LocalExecutor> executor;
};

Worker::Worker(const std::string& terms) : state(std::make_shared<State>()) {
  Message given(state->builds, terms);
  state->settings = parseSettings({"the known bugs", given.take<std::string>()});
  state->settings.paths = given.take<uint32_t>();
  state->settings.proves = given.take<bool>();
  for (auto count = given.take<size_t>(); count != 0; --count)
    state->builds.push_back(matchingCompilerBuild(given));
  state->executor.emplace(state->settings, state->builds);
}

std::string Worker::serve(const std::string& request) const {
  std::string reply = replyTo({state->builds, request}, *state->executor, state->builds);
  requireFreeSpace();
  if (llvm::any_of(state->builds, std::mem_fn(&CompilerBuild::wasReplaced)))
    throw InputError("one of its compilers has been replaced");
  return reply;
}

} // namespace unwindle::campaign
