# Everything that includes Clang's headers is in frontend/, behind one precompiled header.
file(GLOB frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(oracle_frontend OBJECT ${frontend_sources})
target_link_libraries(oracle_frontend PUBLIC llvm fmt::fmt ${CLANG_CPP})
target_precompile_headers(oracle_frontend PRIVATE frontend/clang.h)
# Translation is a small part of a check's time and a large part of the build's.
target_compile_options(oracle_frontend PRIVATE -O1)
target_compile_definitions(oracle_frontend PRIVATE
  UNWINDLE_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

unwindle_library(oracle core text paths judge)
# These files share the heavy header of the machine.
unwindle_joined(oracle machine)
# The models of the library are source that is read with each case, so the program carries them.
unwindle_embed(oracle libraryHeaders oracle/library/headers.h ${CMAKE_CURRENT_SOURCE_DIR}/library
  *.inc sdk/*)
target_link_libraries(oracle PUBLIC oracle_frontend)

unwindle_tests(oracle generators)
