#pragma once

// A campaign on many machines. It runs where it was started, and sends each slow step to a worker
// as a request that holds all that the step needs. How requests travel is the host's business.

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace unwindle::campaign {

class Executor;
struct CompilerBuild;
struct Settings;

/// The way to the workers. Many threads use it at once.
struct Cluster {
  /// Gives each worker, present or to come, the terms to make a `Worker` from. Waits for the first.
  /// Once `seconds` have passed from then, it is not worth waiting for another.
  std::function<void(const std::string& terms, double seconds)> start;
  /// The threads of the workers that have taken the terms.
  std::function<unsigned()> capacity;
  /// Gives the reply of some worker, however many are lost on the way.
  std::function<std::string(const std::string& request)> perform;
};

std::unique_ptr<Executor> makeRemoteExecutor(const Cluster& cluster, const Settings& settings,
                                             const std::vector<CompilerBuild>& builds);

/// One machine's part in a campaign. It is safe to share between threads.
class Worker {
public:
  /// Throws `InputError` unless its compilers are the campaign's, and show a planted fault.
  explicit Worker(const std::string& terms);

  /// Throws `InputError` or `std::system_error` if this machine is no longer fit for the work.
  std::string serve(const std::string& request) const;

private:
  struct State;
  std::shared_ptr<State> state;
};

} // namespace unwindle::campaign
