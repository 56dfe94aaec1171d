# Only bench/sanitize builds these. They need Clang, and a library that is built for coverage.
foreach(name core_text native_trace)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE check)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
