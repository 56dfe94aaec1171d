find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
# Or else pybind11 would probe for link-time optimisation.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
find_package(pybind11 3 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
pybind11_add_module(_native NO_EXTRAS ${sources})
# It only hands arguments on, and optimising pybind11 is slow.
target_compile_options(_native PRIVATE -O0)
target_link_libraries(_native PRIVATE cli)
target_link_options(_native PRIVATE -fuse-ld=lld)
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native DESTINATION unwindle)

# It tests the installed package, which scripts/test keeps up to date.
if(BUILD_TESTING)
  add_test(NAME pytest COMMAND ${Python_EXECUTABLE} -m pytest WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(pytest PROPERTIES COST 100)
endif()
