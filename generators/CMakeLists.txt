unwindle_library(generators exhaustive csmith mutation)
target_link_libraries(generators PUBLIC oracle)
unwindle_embed(generators generators::shippedCorpus generators/mutation/corpus.h
  ${PROJECT_SOURCE_DIR}/corpus */*.cpp */*.c)

unwindle_tests(generators)
