find_library(SECCOMP_LIBRARY seccomp REQUIRED)
unwindle_library(system ${SECCOMP_LIBRARY})
unwindle_library(driver system syntax)
set_source_files_properties(driver/discovery.cpp PROPERTIES
  COMPILE_DEFINITIONS UNWINDLE_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
unwindle_library(convention core)
unwindle_library(ir driver)
unwindle_library(reference ir convention machine)
# Debian's libLLVM loads the system's Z3, so a second one must not be linked.
find_library(Z3_LIBRARY z3 REQUIRED)
unwindle_library(smt core ${Z3_LIBRARY})
unwindle_library(proof smt system judge)
foreach(name ir reference smt proof)
  unwindle_joined(${name})
endforeach()

unwindle_tests(lowering ir proof random)
