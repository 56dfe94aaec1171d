// The bugs of GCC that are known only by their cases: the rare ones, crashes and refusals.

#include "harness/known/gcc_models.h"

namespace unwindle::known::gcc {

namespace {

std::vector<Row> inGcc16() {
  return {
      {"exception-leaves-noexcept",
       "An exception leaves a noexcept function past a handler that does not take it",
       {"bugs/exception-leaves-noexcept-past-handler.cpp"}},
      {"bad-array-length",
       "An erroneous array length goes to the allocation function",
       {"bugs/short-array-length-is-allocated.cpp", "combined/array-new-bad-length.cpp"}},
      {"default-aggregate-after-comma",
       "An aggregate after a comma crashes the compiler in a default argument or member",
       {"bugs/default-aggregate-after-comma.cpp"}},
      {"defaulted-array-member-rejected",
       "Empty braces are rejected for an aggregate with a defaulted array member",
       {"bugs/defaulted-array-member-rejected.cpp"}},
      {"array-new-in-coroutine",
       "An array new in a coroutine crashes the compiler",
       {"coroutines/array-new-beside-virtual-base.cpp"}},
      {"await-after-conditional-temporary",
       "An await after a conditional temporary crashes the compiler",
       {"coroutines/await-after-conditional-temporary.cpp"}},
      {"await-as-shared-operand",
       "An await as the shared operand of ?: crashes the compiler",
       {"coroutines/await-as-shared-operand.cpp"}},
      {"await-before-range-conditional",
       "An await before a conditional range crashes the compiler",
       {"coroutines/await-before-range-conditional.cpp"}},
      {"branch-not-taken",
       "A conditional range in a coroutine destroys the branch that was not taken",
       {"coroutines/range-branch-never-built.cpp"}},
      {"await-in-range",
       "An await in a range initialiser ends its temporaries early, or never",
       {"coroutines/range-awaiter-ends-early.cpp", "coroutines/awaited-range-argument-leaks.cpp"}},
  };
}

std::vector<Row> lastSeenInGcc12() {
  return {
      {"returned-variable-jumped-over",
       "A returned variable leaks on a jump back past its declaration",
       {"bugs/nrvo-goto-backwards.cpp"},
       nullptr,
       "GCC Bugzilla PR92407",
       16},
      {"return-before-try",
       "A return before a try block crashes the compiler if a destructor may throw",
       {"bugs/return-before-try.cpp"},
       nullptr,
       "",
       13},
      {"empty-braces-in-template",
       "Empty braces for an array member crash the compiler in a template",
       {"bugs/empty-braces-in-template.cpp"},
       nullptr,
       "",
       16},
      {"member-pointer-does-not-extend",
       "A temporary is not extended through a pointer to a member",
       {"combined/extension-through-casts-and-conditionals.cpp"},
       nullptr,
       "",
       16},
      {"copy-through-cast",
       "A trivial copy through a cast is left out of a list",
       {"bugs/copy-through-cast-is-elided.cpp"},
       nullptr,
       "",
       16},
      {"array-after-comma",
       "An array member of an aggregate after a comma is destroyed twice",
       {"bugs/array-after-comma-destroyed-twice.cpp"},
       nullptr,
       "",
       16},
      {"copied-beside-await",
       "An object that is built beside an await is copied as bytes, and destroyed twice",
       {"coroutines/lambda-capture-in-await.cpp"},
       nullptr,
       "GCC Bugzilla PR99576",
       13},
      {"throwing-task-destructor",
       "A coroutine whose result may throw from its destructor crashes the compiler",
       {"coroutines/return-type-throwing-dtor.cpp"},
       nullptr,
       "GCC Bugzilla PR102051",
       16},
  };
}

std::vector<Row> lastSeenInGcc11() {
  return {
      {"returned-object-leaks",
       "The returned object leaks when a destructor throws during the return",
       {"bugs/return-value-local-dtor-throws.cpp", "bugs/return-value-unwind-order.cpp",
        "combined/returned-aggregate-abandoned-in-loop.cpp"},
       nullptr,
       "GCC Bugzilla PR33799",
       12},
      {"finished-aggregate-leaks",
       "A finished aggregate or extended temporary leaks when a temporary throws from its "
       "destructor",
       {"bugs/extended-temporary-destroyed-twice.cpp"},
       nullptr,
       "",
       12},
      {"new-arguments-first",
       "The arguments of a new-expression are evaluated before its allocation",
       {"bugs/finished-new-is-freed.cpp", "scoped/conditional-new.cpp",
        "combined/placement-and-nothrow-new.cpp"},
       nullptr,
       "",
       12},
      {"temporary-ends-with-element",
       "A temporary in an aggregate's initialiser ends with its element",
       {"bugs/aggregate-temp-dtor-throws.cpp", "bugs/default-member-init-temp-early.cpp"},
       nullptr,
       "",
       12},
      {"aggregate-temporary-leaks",
       "The finished members of an aggregate temporary leak",
       {"bugs/aggregate-temporary-partial.cpp"},
       nullptr,
       "GCC Bugzilla PR66139",
       12},
      {"rest-of-array-leaks",
       "The rest of an array leaks when the destructor of an element throws",
       {"bugs/array-element-dtor-throws.cpp", "combined/array-delete-element-throws.cpp"},
       nullptr,
       "GCC Bugzilla PR66451",
       12},
      {"destroying-delete",
       "A failed constructor calls a destroying operator delete",
       {"bugs/destroying-delete-ctor-throws.cpp"},
       nullptr,
       "GCC Bugzilla PR100588",
       12},
  };
}

} // namespace

std::vector<Row> reproduced() {
  std::vector<Row> rows = inGcc16();
  llvm::append_range(rows, lastSeenInGcc12());
  llvm::append_range(rows, lastSeenInGcc11());
  return rows;
}

} // namespace unwindle::known::gcc
