add_library(generators STATIC
  body.cpp
  classes.cpp
  control.cpp
  declarations.cpp
  exceptions.cpp
  expressions.cpp
  functions.cpp
  jumps.cpp
  listing.cpp
  objects.cpp
  random_case.cpp
  scalars.cpp
  statements.cpp
  structured.cpp
  unit.cpp)
target_link_libraries(generators PRIVATE fmt::fmt)
unwindle_tests(generators)
