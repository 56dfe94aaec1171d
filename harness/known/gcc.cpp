// The known bugs of GCC.

#include "harness/known/shipped.h"

#include "harness/known/gcc_models.h"

namespace unwindle::known {

using namespace gcc;

namespace {

std::vector<Row> modelled() {
  return {
      {"returned-object-ends-late",
       "The returned object is destroyed after the older variables",
       {"bugs/return-value-unwind-order.cpp"},
       destroyResultLate,
       "CWG2176"},
      {"abandoned-return",
       "A variable leaks after an exception has abandoned its return",
       {"bugs/nrvo-abandoned-return.cpp"},
       loseAfterAbandonedReturn},
      {"extended-temporary-ends-first",
       "An extended temporary ends before the aggregate that refers to it",
       {"bugs/extended-temp-dies-before-aggregate.cpp"},
       endExtendedBeforeVariable},
      {"extended-temporary-destroyed-twice",
       "Extended temporaries end twice, or oldest first, when another throws from its destructor",
       {"bugs/extended-temporary-destroyed-twice.cpp"},
       repeatExtendedWhenTemporaryThrows},
      {"extended-array-leaks",
       "An extended array leaks when a temporary of its initialiser throws from its destructor",
       {"bugs/extended-array-leaks.cpp"},
       leakExtendedArray},
      {"bound-temporary-destroyed-twice",
       "The temporary of a structured binding is destroyed twice when a get throws",
       {"bugs/bound-temporary-destroyed-twice.cpp"},
       repeatBoundTemporary},
      {.name = "cast-does-not-extend",
       .title = "A cast to a reference keeps a temporary from being extended through its member",
       .cases = {"bugs/cast-does-not-extend.cpp"},
       .model = endCastTemporaryEarly,
       .corrupts = true},
      {"nested-member-destroyed-twice",
       "The members of a nested aggregate end twice, or without it, when a later element throws",
       {"bugs/nested-member-destroyed-twice.cpp"},
       flattenNestedLists},
      {"finished-row-destroyed-twice",
       "A finished row of an array is destroyed twice when a later element throws",
       {"bugs/finished-row-destroyed-twice.cpp"},
       repeatFinishedRows},
      {"list-after-comma-leaks",
       "A member of an aggregate leaks when that is the right operand of a comma",
       {"bugs/capture-after-comma-leaks-member.cpp"},
       leakListAfterComma},
      {"new-in-default-leaks",
       "A new-expression that throws leaks in a default argument or a default member initialiser",
       {"bugs/new-in-default-argument-leaks.cpp"},
       leakNewInDefault},
      {"throw-in-default-leaks",
       "An exception leaks if its operand throws in a default argument or member initialiser",
       {"bugs/throw-in-default-argument-leaks.cpp"},
       leakExceptionInDefault},
      {"abandoned-static-temporary",
       "A temporary of a static variable lasts until exit when the initialiser throws",
       {"bugs/abandoned-static-temporary.cpp"},
       keepAbandonedStaticTemporary,
       "CWG2257"},
  };
}

} // namespace

std::vector<Row> bugsOfGcc() { return modelled(); }

} // namespace unwindle::known
