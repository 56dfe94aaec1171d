unwindle_library(generators exhaustive csmith mutation)
target_link_libraries(generators PUBLIC oracle)

unwindle_tests(generators)
