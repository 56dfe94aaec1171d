file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lowering STATIC ${sources})
target_link_libraries(lowering PUBLIC oracle)

unwindle_tests(lowering)
