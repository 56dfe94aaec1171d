// Runs the paths of a plan on Wasmtime. It is a program of its own, since Cranelift aborts on a
// fault.
//
//   host LIBRARY CONFIGURATION MODULE [COMPILED] <plan >traces
//
// With COMPILED, it runs nothing, and writes there the ELF file that Cranelift has made.

#include "harness/targets/runtime/plan.h"
#include "harness/targets/wasm/host/api.h"
#include "harness/targets/wasm/host/configuration.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <initializer_list>
#include <string_view>
#include <sys/time.h>

namespace unwindle::wasmtime {

namespace {

using core::Ending;

constexpr timeval processorTick{0, 250'000};
constexpr uint64_t openTickLimit = 3;
constexpr uint64_t closedTickLimit = 12;
// With the room that the host's own stack has left.
constexpr size_t stackSize = 6 << 20;

void* library;
Handle engine;
void (*incrementEpoch)(Handle);

[[noreturn]] void fail(Status status, const char* text, size_t size) {
  std::fprintf(stderr, "%.*s\n", static_cast<int>(size), text);
  std::_Exit(static_cast<int>(status));
}

void require(bool condition, const char* text) {
  if (!condition)
    fail(Status::Unusable, text, std::strlen(text));
}

void check(Handle error, Status status = Status::Unusable) {
  if (Bytes message{}; error) {
    call("wasmtime_error_message", error, &message);
    fail(status, message.data, message.size);
  }
}

Bytes readAll(FILE* file) {
  require(file && std::fseek(file, 0, SEEK_END) == 0, "cannot read the module or the plan");
  auto size = static_cast<size_t>(std::ftell(file));
  Bytes bytes{size, static_cast<char*>(std::malloc(size + 1))};
  require(std::fseek(file, 0, SEEK_SET) == 0 && std::fread(bytes.data, 1, size, file) == size,
          "cannot read the module or the plan");
  return bytes;
}

void writeAll(const void* bytes, size_t size, FILE* file) {
  require(file && std::fwrite(bytes, 1, size, file) == size, "cannot write the traces");
}

void writeEnd(Ending ending, const uint64_t* words, uint32_t count) {
  plan::Record record{static_cast<uint32_t>(ending), count,
                      static_cast<uint32_t>(core::EventKind::End)};
  writeAll(&record, sizeof record, stdout);
  writeAll(words, count * sizeof *words, stdout);
}

Handle newEngine(const Configuration& configuration) {
  auto* config = call<Handle>("wasm_config_new");
  call("wasmtime_config_wasm_exceptions_set", config, true);
  call("wasmtime_config_cranelift_opt_level_set", config, uint8_t{configuration.optimises});
  call("wasmtime_config_cranelift_regalloc_algorithm_set", config,
       uint8_t{configuration.allocatesInOnePass});
  call("wasmtime_config_cranelift_debug_verifier_set", config, true);
  call("wasmtime_config_cranelift_flag_enable", config, "regalloc_checker");
  call("wasmtime_config_parallel_compilation_set", config, false);
  call("wasmtime_config_native_unwind_info_set", config, false);
  call("wasmtime_config_epoch_interruption_set", config, true);
  call("wasmtime_config_max_wasm_stack_set", config, stackSize);
  call("wasmtime_config_async_stack_size_set", config, 2 * stackSize);
  if (configuration.interprets)
    check(call<Handle>("wasmtime_config_target_set", config, "pulley64"));
  return call<Handle>("wasm_engine_new_with_config", config);
}

class Instance {
public:
  Instance(Handle linker, Handle module, Bytes plan)
      : store(call<Handle>("wasmtime_store_new", engine, nullptr, nullptr)),
        context(call<Handle>("wasmtime_store_context", store)) {
    Tagged instance;
    Handle trap = nullptr;
    allowTicks(closedTickLimit);
    check(call<Handle>("wasmtime_linker_instantiate", linker, context, module, &instance.contents,
                       &trap));
    auto exported = [&](const char* name) {
      Tagged item;
      require(!trap && call<bool>("wasmtime_instance_export_get", context, &instance.contents, name,
                                  std::strlen(name), &item),
              "the module cannot be started");
      return item;
    };
    memory = exported("memory");
    runPath = exported("unwindleRun");
    finishPath = exported("unwindleFinish");
    Tagged place;
    char* into =
        invoke(exported("unwindlePrepare"), {static_cast<uint32_t>(plan.size)}, &place).isClean
            ? bytesAt(place.number, plan.size)
            : nullptr;
    require(into != nullptr, "the module has no room for the plan");
    std::memcpy(into, plan.data, plan.size);
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { call("wasmtime_store_delete", store); }

  /// False if the path has destroyed the runtime, and with it the trace.
  bool run(uint32_t index, uint64_t ticks) {
    allowTicks(ticks);
    Outcome outcome = invoke(runPath, {index}, nullptr);
    allowTicks(closedTickLimit);
    Tagged place;
    uint32_t size = 0;
    uint32_t signal = outcome.ending == Ending::Crash ? SIGSEGV : 0;
    if (!invoke(finishPath, {static_cast<uint32_t>(outcome.ending), signal}, &place).isClean ||
        !bytesAt(place.number, sizeof size))
      return false;
    std::memcpy(&size, bytesAt(place.number, sizeof size), sizeof size);
    const char* trace = bytesAt(place.number + sizeof size, size);
    if (!trace)
      return false;
    // The module does not know which import it lacked.
    constexpr size_t endSize = sizeof(plan::Record) + sizeof(uint64_t);
    bool isNamed = outcome.missing[0] != 0 && size >= endSize;
    writeAll(trace, isNamed ? size - endSize : size, stdout);
    if (isNamed)
      writeEnd(Ending::MissingFunction, outcome.missing, std::size(outcome.missing));
    return true;
  }

  /// Whether the link has left a function undefined. Its type may then be a guess.
  static inline bool hasPlaceholders = false;

private:
  struct Outcome {
    bool isClean;
    Ending ending;
    uint64_t missing[16] = {}; ///< The name of the import that was called.
  };

  void allowTicks(uint64_t ticks) const {
    call("wasmtime_context_set_epoch_deadline", context, ticks);
  }

  char* bytesAt(size_t address, size_t size) {
    return address + size <= call<size_t>("wasmtime_memory_data_size", context, &memory.contents)
               ? call<char*>("wasmtime_memory_data", context, &memory.contents) + address
               : nullptr;
  }

  Outcome invoke(Tagged function, std::initializer_list<uint32_t> numbers, Tagged* result) const {
    Tagged arguments[2];
    for (size_t index = 0; index < numbers.size(); ++index)
      arguments[index] = {i32Kind, {numbers.begin()[index]}};
    Handle trap = nullptr;
    auto* error = call<Handle>("wasmtime_func_call", context, &function.contents, &arguments[0],
                               numbers.size(), result, size_t{result ? 1U : 0U}, &trap);
    Outcome outcome{!error && !trap, trap ? endingOf(trap) : Ending::MissingFunction};
    if (Bytes message{}; error) {
      call("wasmtime_error_message", error, &message);
      std::string_view text(message.data, message.size);
      constexpr std::string_view before = "`env::";
      if (size_t at = text.find(before); at != std::string_view::npos) {
        text.remove_prefix(at + before.size());
        std::memcpy(outcome.missing, text.data(),
                    std::min({text.find('`'), text.size(), sizeof outcome.missing}));
      }
      call("wasm_byte_vec_delete", &message);
    }
    if (error || trap)
      call(trap ? "wasm_trap_delete" : "wasmtime_error_delete", trap ? trap : error);
    return outcome;
  }

  /// A failure that is no trap of WebAssembly's own comes from a placeholder, or from the engine.
  static Ending endingOf(Handle trap) {
    TrapCode code{};
    if (!call<bool>("wasmtime_trap_code", trap, &code) ||
        (code == TrapCode::BadSignature && hasPlaceholders))
      return Ending::MissingFunction;
    if (code == TrapCode::Interrupt || code == TrapCode::StackOverflow)
      return Ending::Timeout;
    return code == TrapCode::Unreachable ? Ending::Trap : Ending::Crash;
  }

  Handle store;
  Handle context;
  Tagged memory;
  Tagged runPath;
  Tagged finishPath;
};

void runPlan(Handle module, Bytes plan) {
  auto* linker = call<Handle>("wasmtime_linker_new", engine);
  check(call<Handle>("wasmtime_linker_define_unknown_imports_as_traps", linker, module));
  Bytes imports{};
  call("wasmtime_module_imports", module, &imports);
  Instance::hasPlaceholders = imports.size != 0;
  incrementEpoch = reinterpret_cast<void (*)(Handle)>(find("wasmtime_engine_increment_epoch"));
  std::signal(SIGPROF, [](int) { incrementEpoch(engine); }); // NOLINT(bugprone-signal-handler)
  itimerval interval{processorTick, processorTick};
  setitimer(ITIMER_PROF, &interval, nullptr);

  const auto& header = *reinterpret_cast<const plan::Header*>(plan.data);
  const auto* runs = reinterpret_cast<const plan::Run*>(plan.data + header.runs.offset);
  const auto* entries = reinterpret_cast<const plan::Entry*>(plan.data + header.entries.offset);
  for (uint32_t index = 0; index < header.runs.count;) {
    Instance instance(linker, module, plan);
    bool isIntact = true;
    do {
      isIntact =
          instance.run(index, entries[runs[index].entry].isMain ? closedTickLimit : openTickLimit);
    } while (++index < header.runs.count && isIntact && !header.isolatesPaths);
    if (uint64_t signal = SIGSEGV; !isIntact)
      writeEnd(Ending::Crash, &signal, 1);
  }
}

} // namespace

void* find(const char* name) {
  void* function = dlsym(library, name);
  require(function != nullptr, function ? "" : dlerror());
  return function;
}

} // namespace unwindle::wasmtime

int main(int count, char** arguments) {
  using namespace unwindle::wasmtime;
  library = dlopen(arguments[1], RTLD_NOW);
  require(library != nullptr, library ? "" : dlerror());
  engine = newEngine(configurations[arguments[2][0] - '0']);
  Bytes bytes = readAll(std::fopen(arguments[3], "rb"));
  check(call<Handle>("wasmtime_module_validate", engine, bytes.data, bytes.size),
        Status::InvalidModule);
  Handle module = nullptr;
  check(call<Handle>("wasmtime_module_new", engine, bytes.data, bytes.size, &module),
        Status::CompileFailed);
  if (Bytes compiled{}; count > 4) {
    check(call<Handle>("wasmtime_module_serialize", module, &compiled));
    writeAll(compiled.data, compiled.size, std::fopen(arguments[4], "wb"));
  } else {
    runPlan(module, readAll(stdin));
  }
  require(std::fflush(nullptr) == 0, "cannot write the traces");
  std::_Exit(0);
}
