unwindle_library(random core)
unwindle_library(exhaustive random)
unwindle_library(mutation random syntax judge)
unwindle_embed(mutation mutation::shippedCorpus generators/mutation/corpus.h
  ${PROJECT_SOURCE_DIR}/corpus */*.cpp */*.c)
unwindle_library(csmith mutation)

unwindle_tests(generators csmith exhaustive)
