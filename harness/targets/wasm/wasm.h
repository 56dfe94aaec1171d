#pragma once

#include "harness/targets/target.h"
#include "harness/targets/wasm/host/configuration.h"

namespace unwindle::targets {

/// wasm32, on Wasmtime. Every path runs under each configuration of Cranelift. They can differ only
/// if one is wrong, and then the trace that counts is one that the interpreter does not give.
class WasmTarget final : public Target {
public:
  /// Throws `InputError` if Wasmtime is not installed.
  WasmTarget();

  system::Outcome link(const driver::Toolchain& toolchain, const Environment& environment,
                       Extras extras, const system::TemporaryFolder& folder) override;
  Execution run(const system::TemporaryFolder& folder, RunOptions options) override;
  Runtime runtime() const override;

  /// Has Cranelift compile the folder's module, and leaves its ELF file there as `compiled`. A test
  /// reads that, to see that exception edges do go through `try_call`.
  system::Outcome compile(const system::TemporaryFolder& folder) const;

private:
  Execution runOnce(const system::TemporaryFolder& folder) const;
  system::Outcome host(const system::TemporaryFolder& folder, uint32_t configuration,
                       const driver::Flags& more = {}) const;

  std::string library;
  system::TemporaryFolder tools;
};

} // namespace unwindle::targets
