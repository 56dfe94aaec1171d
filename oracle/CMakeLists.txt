# Everything that includes Clang's headers is in frontend/, behind one precompiled header.
file(GLOB frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(oracle_frontend OBJECT ${frontend_sources})
target_link_libraries(oracle_frontend PUBLIC llvm fmt::fmt ${CLANG_CPP})
target_precompile_headers(oracle_frontend PRIVATE frontend/clang.h)
# Translation is a small part of a check's time and a large part of the build's.
target_compile_options(oracle_frontend PRIVATE -O1)
target_compile_definitions(oracle_frontend PRIVATE
  UNWINDLE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

# The models of the library are C++ that is read with each case.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS library/functions.inc library/classes.inc)
file(READ library/functions.inc library_functions)
file(READ library/classes.inc library_classes)
file(CONFIGURE OUTPUT library/embedded.inc @ONLY CONTENT [[
constexpr const char* libraryFunctions = R"model(@library_functions@)model";
constexpr const char* libraryClasses = R"model(@library_classes@)model";
]])
target_include_directories(oracle_frontend SYSTEM PRIVATE ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp core/*.cpp text/*.cpp machine/*.cpp paths/*.cpp judge/*.cpp)
add_library(oracle STATIC ${sources})
target_link_libraries(oracle PUBLIC oracle_frontend)

unwindle_tests(oracle generators)
