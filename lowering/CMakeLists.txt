unwindle_library(lowering)

# The files of each of these folders share heavy headers.
unwindle_joined(lowering ir reference smt proof proof/core proof/ir)

# Debian's libLLVM loads the system's Z3, so a second one must not be linked.
find_library(Z3_LIBRARY z3 REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
target_link_libraries(lowering PUBLIC oracle PRIVATE ${Z3_LIBRARY} ${SECCOMP_LIBRARY})
set_source_files_properties(discovery.cpp PROPERTIES
  COMPILE_DEFINITIONS UNWINDLE_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

unwindle_tests(lowering)
