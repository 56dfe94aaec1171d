#pragma once

#include "harness/runtime/wasmtime/configuration.h"
#include "harness/target/target.h"

namespace unwindle::harness {

/// wasm32, on Wasmtime. Every path runs under each configuration of Cranelift. They can differ only
/// if one is wrong, and then the trace that counts is one that the interpreter does not give.
class WasmTarget final : public Target {
public:
  /// Throws `InputError` if Wasmtime is not installed.
  WasmTarget();

  lowering::Outcome link(const lowering::Toolchain& toolchain, const Environment& environment,
                         Extras extras, const lowering::TemporaryFolder& folder) override;
  Execution run(const lowering::TemporaryFolder& folder, RunOptions options) override;
  Runtime runtime() const override;

  /// Has Cranelift compile the folder's module, and leaves its ELF file there as `compiled`. A test
  /// reads that, to see that exception edges do go through `try_call`.
  lowering::Outcome compile(const lowering::TemporaryFolder& folder) const;

private:
  Execution runOnce(const lowering::TemporaryFolder& folder) const;
  lowering::Outcome host(const lowering::TemporaryFolder& folder, uint32_t configuration,
                         const lowering::Flags& more = {}) const;

  std::string library;
  lowering::TemporaryFolder tools;
};

} // namespace unwindle::harness
