#include "lowering/system/process.h"

#include "lowering/system/interruption.h"
#include "lowering/system/sandbox.h"
#include "oracle/core/interface.h"
#include "oracle/input_error.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Errno.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace unwindle::system {

namespace {

// Deep recursion that the oracle accepts must fit natively too, even at -O0.
constexpr rlim_t stackSize = core::nativeStackSize;
constexpr int pollMilliseconds = 50;
constexpr std::chrono::milliseconds timeBetweenWeighings{500};

std::atomic<bool> interrupted;

class Descriptor {
public:
  explicit Descriptor(int number) : number(number) {
    if (number < 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a child process");
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number); }

  const int number;
};

struct Pipe {
  Pipe() : Pipe(open()) {}

  Descriptor reader;
  Descriptor writer;

private:
  explicit Pipe(std::array<int, 2> ends) : reader(ends[0]), writer(ends[1]) {}
  static std::array<int, 2> open() {
    std::array ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) == 0)
      fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return ends;
  }
};

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings)
    pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Messages are matched in English, and temporary files must go where they will be removed.
std::vector<std::string> environmentFor(const Command& command) {
  std::vector<std::string> variables = command.variables;
  auto addIfUnset = [&](llvm::StringRef variable) {
    if (llvm::none_of(variables, [&](llvm::StringRef known) {
          return known.split('=').first == variable.split('=').first;
        }))
      variables.push_back(variable.str());
  };
  addIfUnset("LC_ALL=C");
  if (!command.temporaryFolder.empty())
    addIfUnset("TMPDIR=" + command.temporaryFolder);
  for (char** variable = environ; *variable; ++variable)
    addIfUnset(*variable);
  // Compilers leave their memory to the system, which one that is built with ASan would report.
  addIfUnset("LSAN_OPTIONS=detect_leaks=0");
  return variables;
}

void limit(int resource, rlim_t most) {
  rlimit bounds{};
  getrlimit(resource, &bounds);
  bounds.rlim_cur = std::min(most, bounds.rlim_max);
  setrlimit(resource, &bounds);
}

/// Runs between `vfork` and `execve`, so it makes only system calls.
int becomeChild(const char* program, char** arguments, char** variables, std::array<int, 3> streams,
                const Command& command) {
  const Limits& limits = command.limits;
  if (!command.workingFolder.empty() && chdir(command.workingFolder.c_str()) != 0)
    return errno;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 0; number < 3; ++number)
    dup2(streams[number], number);
  limit(RLIMIT_AS, limits.addresses);
  limit(RLIMIT_FSIZE, limits.fileSize);
  limit(RLIMIT_STACK, stackSize);
  limit(RLIMIT_CORE, 0);
  if (command.hasFixedAddresses)
    personality(ADDR_NO_RANDOMIZE);
  if (command.sandbox)
    command.sandbox->execute(program, arguments, variables);
  else
    execve(program, arguments, variables);
  return errno;
}

pid_t spawn(const Command& command, std::array<int, 3> streams) {
  std::vector<std::string> arguments = command.arguments;
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(arguments[0]);
  if (!program)
    throw InputError("cannot find the program '" + arguments[0] + "'");
  std::vector<std::string> variables = environmentFor(command);
  std::vector<char*> argumentPointers = pointersTo(arguments);
  std::vector<char*> variablePointers = pointersTo(variables);
  // If that signal is ignored, the system throws each child's status away.
  if (struct sigaction action{};
      sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
    std::signal(SIGCHLD, SIG_DFL);
  volatile int failure = 0;
  // A plain fork would copy the page tables of Clang's libraries and of every case in memory.
  pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions): posix_spawn sets no limits.
  if (child == 0) {
    failure = becomeChild(program->c_str(), argumentPointers.data(), variablePointers.data(),
                          streams, command);
    _exit(127);
  }
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a child process");
  if (failure != 0) {
    waitpid(child, nullptr, 0);
    throw InputError("cannot run '" + arguments[0] +
                     "': " + std::generic_category().message(failure));
  }
  return child;
}

uint64_t memoryOfGroup(pid_t group) {
  uint64_t pages = 0;
  std::error_code hasNoProc;
  for (const auto& process : std::filesystem::directory_iterator("/proc", hasNoProc)) {
    pid_t id = 0;
    uint64_t size = 0;
    uint64_t resident = 0;
    if (llvm::to_integer(process.path().filename().native(), id) && getpgid(id) == group &&
        std::ifstream(process.path() / "statm") >> size >> resident)
      pages += resident;
  }
  return pages * getpagesize();
}

/// False if there was nothing to read.
bool readSome(const Pipe& pipe, std::string& into) {
  std::array<char, 1 << 16> buffer;
  ssize_t count = read(pipe.reader.number, buffer.data(), buffer.size());
  into.append(buffer.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

} // namespace

void interrupt() { interrupted = true; }

void throwIfInterrupted() {
  if (const auto* own = InterruptionScope::current(); interrupted || (own && *own))
    throw Interrupted();
}

Outcome run(const Command& command) {
  if (!command.isCleanup)
    throwIfInterrupted();
  Pipe output;
  Pipe errors;
  Descriptor input(open(command.inputFile.c_str(), O_RDONLY | O_CLOEXEC));
  Descriptor sink(command.outputFile.empty()
                      ? fcntl(output.writer.number, F_DUPFD_CLOEXEC, 0)
                      : open(command.outputFile.c_str(),
                             O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600));
  pid_t child = spawn(command, {input.number, sink.number, errors.writer.number});

  Outcome outcome;
  int status = 0;
  rusage usage{};
  bool hasStatus = false;
  {
    // The child is not reaped before this, so its group's number cannot belong to another.
    llvm::scope_exit reap([&] {
      kill(-child, SIGKILL);
      hasStatus = llvm::sys::RetryAfterSignal(-1, wait4, child, &status, 0, &usage) == child;
    });
    Descriptor ended(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
    auto weighed = std::chrono::steady_clock::now();
    auto deadline = weighed + command.limits.time;
    for (bool isOver = false; outcome.kind == Outcome::Kind::Exited;) {
      std::array<pollfd, 3> watched{{{ended.number, POLLIN, 0},
                                     {output.reader.number, POLLIN, 0},
                                     {errors.reader.number, POLLIN, 0}}};
      poll(watched.data(), watched.size(), pollMilliseconds);
      isOver |= watched[0].revents != 0;
      if (!command.isCleanup)
        throwIfInterrupted();
      bool hadOutput = readSome(output, outcome.output);
      if (!readSome(errors, outcome.errors) && !hadOutput && isOver)
        break;
      auto now = std::chrono::steady_clock::now();
      if (outcome.output.size() + outcome.errors.size() > command.limits.output) {
        outcome.kind = Outcome::Kind::Flooded;
      } else if (now > deadline) {
        outcome.kind = Outcome::Kind::TimedOut;
      } else if (now > weighed + timeBetweenWeighings) {
        weighed = now;
        if (memoryOfGroup(child) > command.limits.memory)
          outcome.kind = Outcome::Kind::OutOfMemory;
      }
    }
  }
  if (!hasStatus)
    throw std::system_error(ECHILD, std::generic_category(), "cannot learn how a child ended");
  if (outcome.kind == Outcome::Kind::Exited && WIFSIGNALED(status))
    outcome.kind = Outcome::Kind::Signalled;
  outcome.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  for (timeval time : {usage.ru_utime, usage.ru_stime})
    outcome.cpuSeconds +=
        static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  return outcome;
}

} // namespace unwindle::system
