#include "lowering/system/sandbox.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

#include <csignal>
#include <fcntl.h>
#include <linux/close_range.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <mutex>
#include <random>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>

namespace unwindle::system {

using Policy = Sandbox::Policy;

namespace {

// What later versions of Landlock added. Debian 12's headers end at version 2.
constexpr uint64_t truncateRight = 1 << 14;
constexpr uint64_t connectToPathRight = 1 << 16;
constexpr uint64_t abstractSocketScope = 1 << 0;
constexpr uint64_t signalScope = 1 << 1;
constexpr long versionWithTruncate = 3;
constexpr long versionWithScopes = 6;
constexpr long versionWithSocketPaths = 9;

struct RulesetAttributes {
  uint64_t files;
  uint64_t network;
  uint64_t scopes;
};

/// These act on nothing but the process itself, and on what it has been allowed to open.
constexpr llvm::StringLiteral harmlessCalls =
    "read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 "
    "pipe pipe2 fsync fdatasync ftruncate fallocate memfd_create stat fstat lstat newfstatat statx "
    "statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir "
    "umask brk mmap mremap munmap mprotect madvise msync mincore membarrier arch_prctl rseq futex "
    "set_tid_address set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending "
    "rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall alarm getitimer setitimer pause "
    "nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times poll ppoll "
    "select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 "
    "eventfd2 sched_yield sched_getaffinity getcpu getpid gettid getppid getpgrp getuid geteuid "
    "getgid getegid getrlimit getrusage getrandom sysinfo uname wait4 waitid exit exit_group";
/// Landlock decides where these may act.
constexpr llvm::StringLiteral pathCalls =
    "creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2";
constexpr llvm::StringLiteral socketCalls =
    "connect bind listen accept accept4 shutdown sendmsg recvmsg sendto recvfrom setsockopt "
    "getsockopt getsockname getpeername";
/// Any other call fails as if the kernel lacked it, so a newer C library falls back on older ones.
constexpr llvm::StringLiteral harmfulCalls =
    "execveat fork vfork truncate link linkat symlink symlinkat mknod mknodat chmod fchmod "
    "fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat setxattr lsetxattr "
    "fsetxattr removexattr lremovexattr fremovexattr ptrace process_vm_writev mount umount2 "
    "io_uring_setup setpgid";

/// Zero where the kernel has no Landlock.
long landlockVersion() {
  static const long version = std::max(
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION), 0L);
  return version;
}

/// The filter lets only an `execve` through that has this as a fourth argument. The program that
/// it starts cannot learn it.
uint64_t passwordToExecute() {
  static const uint64_t password = [] {
    std::random_device random;
    return uint64_t{random()} << 32 | random();
  }();
  return password;
}

void require(bool hasWorked, int problem = 0) {
  if (!hasWorked)
    throw std::system_error(problem != 0 ? problem : errno, std::generic_category(),
                            "cannot confine a native run");
}

bool isWine(Policy policy) { return policy >= Policy::WineProgram; }

class FilterWriter {
public:
  explicit FilterWriter(Policy policy)
      : policy(policy), forbid(isWine(policy) ? SCMP_ACT_ERRNO(EPERM) : SCMP_ACT_TRAP) {}

  /// As the bytes of a BPF program.
  std::string write() {
    add(SCMP_ACT_ALLOW, harmlessCalls);
    add(forbid, harmfulCalls);
    add(SCMP_ACT_ALLOW, "execve", {{3, SCMP_CMP_EQ, passwordToExecute()}});
    add(forbid, "execve", {{3, SCMP_CMP_NE, passwordToExecute()}});
    add(SCMP_ACT_ALLOW, "prlimit64", {{0, SCMP_CMP_EQ, 0}});
    limitFiles();
    limitSockets();
    limitProcesses();

    int file = memfd_create("filter", MFD_CLOEXEC);
    llvm::scope_exit closeFile([&] { close(file); });
    int problem = seccomp_export_bpf(context.get(), file);
    require(problem == 0, -problem);
    std::string bytes(lseek(file, 0, SEEK_END), '\0');
    require(pread(file, bytes.data(), bytes.size(), 0) > 0);
    return bytes;
  }

private:
  static scmp_arg_cmp bits(unsigned argument, uint64_t mask, uint64_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
  }

  void add(uint32_t action, llvm::StringRef calls, std::initializer_list<scmp_arg_cmp> tests = {}) {
    for (llvm::StringRef call : llvm::split(calls, ' ')) {
      int problem = seccomp_rule_add_array(context.get(), action,
                                           seccomp_syscall_resolve_name(call.str().c_str()),
                                           tests.size(), tests.begin());
      require(problem == 0, -problem);
    }
  }

  void limitFiles() {
    // Wine cannot run without files, so with no Landlock its writes are not confined.
    bool mayWrite = isWine(policy) || (policy == Policy::Unvetted && landlockVersion() != 0);
    add(mayWrite ? SCMP_ACT_ALLOW : forbid, pathCalls);
    uint32_t onWrite = mayWrite ? SCMP_ACT_ALLOW : forbid;
    for (auto [call, flags] : {std::pair("open", 1U), std::pair("openat", 2U)}) {
      constexpr uint64_t deciding = O_ACCMODE | O_CREAT | O_TRUNC;
      add(SCMP_ACT_ALLOW, call, {bits(flags, deciding, O_RDONLY)});
      add(onWrite, call, {bits(flags, deciding, O_RDONLY | O_CREAT)});
      add(onWrite, call, {bits(flags, O_ACCMODE, O_WRONLY)});
      add(onWrite, call, {bits(flags, O_ACCMODE, O_RDWR)});
      // An early Landlock takes this for a read.
      add(forbid, call, {bits(flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC)});
    }
    for (uint64_t request : {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO})
      add(SCMP_ACT_ALLOW, "ioctl", {{1, SCMP_CMP_EQ, request}});
    // The later requests can send signals.
    add(SCMP_ACT_ALLOW, "fcntl", {{1, SCMP_CMP_LE, F_SETLKW}});
    for (uint64_t request : {F_DUPFD_CLOEXEC, F_ADD_SEALS, F_GET_SEALS})
      add(SCMP_ACT_ALLOW, "fcntl", {{1, SCMP_CMP_EQ, request}});
  }

  void limitSockets() {
    add(isWine(policy) ? SCMP_ACT_ALLOW : forbid, socketCalls);
    if (!isWine(policy))
      return add(forbid, "socket socketpair");
    add(SCMP_ACT_ALLOW, "socket socketpair", {{0, SCMP_CMP_EQ, AF_UNIX}});
  }

  void limitProcesses() {
    // A plain fork, or a thread. The other forms start programs or make namespaces.
    add(SCMP_ACT_ALLOW, "clone",
        {{0, SCMP_CMP_EQ, CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD}});
    constexpr uint64_t deciding = CLONE_THREAD | CLONE_VFORK;
    add(policy == Policy::Judged ? forbid : SCMP_ACT_ALLOW, "clone",
        {bits(0, deciding, CLONE_THREAD)});
    add(forbid, "clone", {bits(0, deciding, CLONE_VFORK)});
    for (uint64_t option : {PR_SET_PDEATHSIG, PR_SET_NAME, PR_GET_NAME})
      add(SCMP_ACT_ALLOW, "prctl", {{0, SCMP_CMP_EQ, option}});
    // In its own group, whatever it has forked is killed with it.
    add(policy == Policy::WineServer ? SCMP_ACT_ALLOW : forbid, "setsid");
    if (policy == Policy::WineServer || landlockVersion() >= versionWithScopes)
      add(SCMP_ACT_ALLOW, "kill tkill tgkill");
    else
      add(SCMP_ACT_ALLOW, "tgkill", {{2, SCMP_CMP_EQ, SIGABRT}});
  }

  Policy policy;
  uint32_t forbid;
  std::unique_ptr<void, decltype(&seccomp_release)> context{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)),
                                                            seccomp_release};
};

const std::string& filterFor(Policy policy) {
  static std::mutex mutex;
  static std::map<Policy, std::string> filters;
  std::scoped_lock lock(mutex);
  if (!filters.contains(policy))
    filters.emplace(policy, FilterWriter(policy).write());
  return filters[policy];
}

void grant(int ruleset, const std::string& path, uint64_t rights) {
  landlock_path_beneath_attr rule{rights, open(path.c_str(), O_PATH | O_CLOEXEC)};
  llvm::scope_exit closePath([&] { close(rule.parent_fd); });
  require(syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0);
}

} // namespace

Sandbox::Sandbox(Policy policy, const std::string& folder) : filter(filterFor(policy)) {
  long version = landlockVersion();
  if (version == 0)
    return;
  uint64_t onFiles =
      LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= versionWithTruncate ? truncateRight : 0);
  uint64_t inFolder = onFiles | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                      LANDLOCK_ACCESS_FS_MAKE_SOCK |
                      (version >= versionWithSocketPaths ? connectToPathRight : 0);
  // These are granted nowhere. A link could lead our own writes astray.
  RulesetAttributes handled{inFolder | LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                            LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK};
  if (version >= versionWithScopes)
    handled.scopes = abstractSocketScope | (policy == Policy::WineServer ? 0 : signalScope);
  ruleset = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
  require(ruleset >= 0);
  llvm::scope_exit onFailure([&] { close(ruleset); });
  grant(ruleset, folder, inFolder);
  grant(ruleset, "/dev/null", onFiles);
  onFailure.release();
}

Sandbox::~Sandbox() { close(ruleset); }

void Sandbox::execute(const char* program, char** arguments, char** variables) const {
  // Neither check looks at a file that is open already.
  syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  sock_fprog code{static_cast<uint16_t>(filter.size() / sizeof(sock_filter)),
                  reinterpret_cast<sock_filter*>(const_cast<char*>(filter.data()))};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      (ruleset < 0 || syscall(SYS_landlock_restrict_self, ruleset, 0) == 0) &&
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &code) == 0)
    syscall(SYS_execve, program, arguments, variables, passwordToExecute());
}

std::string nameOfSystemCall(uint64_t number) {
  std::unique_ptr<char, decltype(&std::free)> name(
      seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, static_cast<int>(number)), std::free);
  return name ? name.get() : "";
}

} // namespace unwindle::system
