unwindle_library(records core)
unwindle_library(render records)

unwindle_tests(reports render)
