cmake_minimum_required(VERSION 3.25)
project(unwindle VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  # Assertions stay on: a broken invariant must stop us before it becomes a verdict.
  add_compile_options(-O2)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

# With a version here, CMake would pass over an LLVM_DIR that has another, in silence.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "unwindle reads C++ and IR with LLVM 22, and ${LLVM_DIR} has LLVM "
    "${LLVM_PACKAGE_VERSION}. Point LLVM_DIR at release 22. The compiler under test may be of any "
    "release: it is named with -c.")
endif()
find_library(CLANG_CPP clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
if(NOT CLANG_CPP OR NOT TARGET LLVM OR NOT LLVM_ENABLE_RTTI)
  message(FATAL_ERROR "The LLVM in ${LLVM_DIR} must be built with Clang, and with "
    "-DLLVM_LINK_LLVM_DYLIB=ON -DLLVM_ENABLE_RTTI=ON.")
endif()
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(LLVM_BUILD_MAIN_SRC_DIR AND EXISTS ${LLVM_BINARY_DIR}/tools/clang/include)
  # It is not installed, so Clang's headers lie apart.
  target_include_directories(llvm SYSTEM INTERFACE
    ${LLVM_BUILD_MAIN_SRC_DIR}/../clang/include ${LLVM_BINARY_DIR}/tools/clang/include)
endif()
target_link_libraries(llvm INTERFACE LLVM)
find_package(fmt REQUIRED)

# Reading these is half of the time of compiling a file, and of linting it.
set(common_headers <algorithm> <array> <chrono> <deque> <filesystem> <functional> <map> <memory>
  <optional> <random> <ranges> <set> <span> <string> <unordered_map> <variant> <vector>
  <fmt/format.h> <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
function(precompiled_headers name)
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(${name} PUBLIC llvm fmt::fmt)
  target_precompile_headers(${name} PRIVATE ${common_headers} ${ARGN})
endfunction()
precompiled_headers(library_headers)

# Builds a job: the folder `name` below the caller's, as the library `name`. It may use only the
# libraries that follow, and what they use.
function(unwindle_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  # These are built for other systems.
  list(FILTER sources EXCLUDE REGEX "/${name}/(.*/)?(runtime|host)/")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC llvm fmt::fmt ${ARGN})
  target_precompile_headers(${name} REUSE_FROM library_headers)
  # A program would hide a use of a higher layer, since it links them all. This link has only the
  # lower ones. A sanitizer's runtime is left to programs.
  if(BUILD_TESTING AND NOT CMAKE_CXX_FLAGS_SANITIZED)
    add_library(${name}_layer MODULE $<TARGET_OBJECTS:${name}>)
    target_link_libraries(${name}_layer PRIVATE ${name})
    target_link_options(${name}_layer PRIVATE -fuse-ld=lld -s LINKER:-z,defs)
    set_target_properties(${name}_layer PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endfunction()

# Compiles each of a library's folders as one file, since their files share heavy headers.
function(unwindle_joined name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${name} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Gives a target the function `getter`, declared in `header`, which lists the text of some files.
function(unwindle_embed target getter header folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${folder} ${ARGN})
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} text)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded.cpp @ONLY CONTENT [[
#include "@header@"
std::span<const unwindle::Header> unwindle::@getter@() {
  static constexpr Header all[] = {@rows@};
  return all;
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
endfunction()

include(CTest)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  precompiled_headers(test_headers <gmock/gmock.h>)
  target_compile_options(test_headers PRIVATE -O0)
  target_link_libraries(test_headers PUBLIC GTest::gmock)
endif()

# Builds the tests in the calling folder's tests/ as one program, with the libraries that follow.
function(unwindle_tests name)
  if(BUILD_TESTING)
    file(GLOB sources CONFIGURE_DEPENDS tests/*.cpp)
    add_executable(${name}_tests ${sources})
    # The flags must be those of the precompiled headers.
    set_target_properties(${name}_tests PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${name}_tests PRIVATE -O0 -fPIC)
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
    target_compile_definitions(${name}_tests PRIVATE UNWINDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endfunction()

add_subdirectory(oracle)
add_subdirectory(lowering)
add_subdirectory(generators)
add_subdirectory(reports)
add_subdirectory(harness)
add_subdirectory(bench/fuzzers)

option(UNWINDLE_PYTHON "Build the Python module, as pip does" OFF)
if(UNWINDLE_PYTHON)
  add_subdirectory(python)
endif()
