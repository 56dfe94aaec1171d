# The runtime becomes one object file, which is carried inside the library and linked with each case.
enable_language(ASM)
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp runtime/*.S)
add_library(linux_runtime OBJECT ${runtime_sources})
target_compile_options(linux_runtime PRIVATE $<$<COMPILE_LANGUAGE:CXX>:
  -O2 -g0 -fno-stack-protector -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS>)
set(runtime_object ${CMAKE_CURRENT_BINARY_DIR}/linux_runtime.bin)
add_custom_command(OUTPUT ${runtime_object}
  COMMAND ${CMAKE_LINKER} -r -o ${runtime_object} $<TARGET_OBJECTS:linux_runtime>
  DEPENDS linux_runtime $<TARGET_OBJECTS:linux_runtime>
  COMMAND_EXPAND_LISTS)
set_source_files_properties(linux/build.cpp PROPERTIES
  OBJECT_DEPENDS ${runtime_object}
  COMPILE_DEFINITIONS UNWINDLE_RUNTIME_OBJECT="${runtime_object}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp linux/*.cpp campaign/*.cpp triage/*.cpp proof/*.cpp)
add_library(harness STATIC ${sources})
find_package(SQLiteCpp REQUIRED)
find_package(tomlplusplus REQUIRED)
target_link_libraries(harness PUBLIC oracle lowering generators reports
  PRIVATE SQLiteCpp tomlplusplus::tomlplusplus)

find_package(CLI11 REQUIRED)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(unwindle ${command_sources})
target_compile_definitions(unwindle PRIVATE UNWINDLE_VERSION="${PROJECT_VERSION}")
target_compile_options(unwindle PRIVATE -O1)
target_link_libraries(unwindle PRIVATE harness CLI11::CLI11)

unwindle_tests(harness)
if(BUILD_TESTING)
  add_dependencies(harness_tests unwindle)
  target_compile_definitions(harness_tests PRIVATE UNWINDLE_PROGRAM="$<TARGET_FILE:unwindle>")
endif()
