file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reports STATIC ${sources})
target_link_libraries(reports PUBLIC oracle)

unwindle_tests(reports)
