enable_language(ASM)
add_subdirectory(runtime)

unwindle_library(harness target campaign triage proof remote)
find_package(SQLiteCpp REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(harness PUBLIC oracle lowering generators reports
  PRIVATE runtimes SQLiteCpp tomlplusplus::tomlplusplus)

find_package(CLI11 REQUIRED)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
# The Python module carries the command line too.
add_library(cli OBJECT ${command_sources})
target_compile_definitions(cli PUBLIC UNWINDLE_VERSION="${PROJECT_VERSION}")
target_compile_options(cli PRIVATE -O1)
target_link_libraries(cli PUBLIC harness PRIVATE CLI11::CLI11)
add_executable(unwindle)
target_link_libraries(unwindle PRIVATE cli)

unwindle_tests(harness)
if(BUILD_TESTING)
  add_dependencies(harness_tests unwindle)
  target_compile_definitions(harness_tests PRIVATE UNWINDLE_PROGRAM="$<TARGET_FILE:unwindle>")
endif()
