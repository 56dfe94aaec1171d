// The process: its signals, its last message and its exit status.

#include "harness/cli/embedding.h"
#include "reports/render/terminal.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace unwindle::cli {
namespace {

using Clock = std::chrono::steady_clock;

volatile std::sig_atomic_t caughtSignal = 0;
std::atomic<Clock::time_point> firstCaught;

void dieOf(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// The first signal lets children be killed and files be removed. A later one ends us at once, but
// not an echo: `timeout` signals both the process and its group.
void onSignal(int signal) {
  caughtSignal = signal;
  system::interrupt();
  Clock::time_point now = Clock::now();
  if (Clock::time_point first;
      !firstCaught.compare_exchange_strong(first, now) && now - first > std::chrono::seconds(1))
    dieOf(signal);
}

// `git bisect run` takes 2 for "bad". The option itself may be what is misspelt.
int statusOfBadCall(const std::vector<std::string>& words) {
  constexpr int stopBisecting = 128;
  for (auto [previous, word] : llvm::zip(words, llvm::drop_begin(words)))
    if (word.ends_with("=bisect") || (word == "bisect" && previous.starts_with("--e")) ||
        (previous == "--exit-for" && word != "cvise"))
      return stopBisecting;
  return llvm::is_contained(words, "cvise") || llvm::is_contained(words, "--exit-for=cvise")
             ? 1
             : static_cast<int>(records::ExitCode::BadInput);
}

} // namespace

int execute(const std::vector<std::string>& words, const Connect& connect) {
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, onSignal) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  try {
    return dispatch(words, connect);
  } catch (const system::Interrupted&) {
    dieOf(caughtSignal);
  } catch (const std::exception& error) {
    std::fputs(("unwindle: " + render::printable(error.what()) + "\n").c_str(), stderr);
  }
  return statusOfBadCall(words);
}

} // namespace unwindle::cli

int main(int count, char** words) { return unwindle::cli::execute({words + 1, words + count}); }
