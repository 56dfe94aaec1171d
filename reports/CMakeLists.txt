unwindle_library(reports)
target_link_libraries(reports PUBLIC oracle)

unwindle_tests(reports)
