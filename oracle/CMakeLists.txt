unwindle_library(core)
unwindle_library(text core)
unwindle_library(machine core)
unwindle_joined(machine)
unwindle_library(paths machine)
unwindle_library(judge paths)

# The models of the library are source that is read with each case, so the program carries them.
add_library(library STATIC)
unwindle_embed(library libraryHeaders oracle/library/headers.h ${CMAKE_CURRENT_SOURCE_DIR}/library
  *.inc sdk/*)

# Only these two include Clang's headers, behind one precompiled header.
unwindle_library(frontend core library ${CLANG_CPP})
unwindle_library(syntax frontend)
add_library(clang_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(clang_headers PUBLIC llvm fmt::fmt)
target_precompile_headers(clang_headers PRIVATE frontend/clang.h)
foreach(name clang_headers frontend syntax)
  # Translation is a small part of a check's time and a large part of the build's.
  target_compile_options(${name} PRIVATE -O1)
  if(NOT name STREQUAL clang_headers)
    set_target_properties(${name} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM clang_headers)
    add_dependencies(${name} clang_headers)
  endif()
endforeach()
set_source_files_properties(frontend/run_clang.cpp PROPERTIES
  COMPILE_DEFINITIONS UNWINDLE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

unwindle_tests(oracle frontend judge text random)
