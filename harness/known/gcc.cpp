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
      {.name = "extended-temporary-destroyed-twice",
       .title = "Extended temporaries end twice, or oldest first, when another throws from its "
                "destructor",
       .cases = {"bugs/extended-temporary-destroyed-twice.cpp"},
       .model = repeatExtendedWhenTemporaryThrows,
       .corrupts = true},
      {"extended-array-leaks",
       "An extended array leaks when a temporary of its initialiser throws from its destructor",
       {"bugs/extended-array-leaks.cpp"},
       leakExtendedArray},
      {.name = "bound-temporary-destroyed-twice",
       .title = "The temporary of a structured binding is destroyed twice when a get throws",
       .cases = {"bugs/bound-temporary-destroyed-twice.cpp"},
       .model = repeatBoundTemporary,
       .corrupts = true},
      {.name = "cast-does-not-extend",
       .title = "A cast to a reference keeps a temporary from being extended through its member",
       .cases = {"bugs/cast-does-not-extend.cpp"},
       .model = endCastTemporaryEarly,
       .corrupts = true},
      {.name = "nested-member-destroyed-twice",
       .title = "The members of a nested aggregate end twice, or without it, when a later element "
                "throws",
       .cases = {"bugs/nested-member-destroyed-twice.cpp"},
       .model = flattenNestedLists,
       .corrupts = true},
      {.name = "finished-row-destroyed-twice",
       .title = "A finished row of an array is destroyed twice when a later element throws",
       .cases = {"bugs/finished-row-destroyed-twice.cpp"},
       .model = repeatFinishedRows,
       .corrupts = true},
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
      {"range-arguments-end-in-text-order",
       "The arguments of a call in a range initialiser end in order of construction",
       {"bugs/range-parameters-in-order-of-construction.cpp"},
       endRangeArgumentsInTextOrder},
      {"await-runs-early",
       "Awaits and temporaries run before the earlier parts of their list or expression, even in a "
       "branch that is not taken",
       {"coroutines/await-after-comma-starts-early.cpp"},
       hoistAwaits},
      {"awaiter-ends-with-branch",
       "The temporaries of a branch end with it if their full-expression has an await",
       {"coroutines/awaiter-in-condition-ends-early.cpp"},
       endTemporariesWithBranch},
      {"branch-temporary-leaks",
       "A temporary of a branch beside an await leaks when another throws from its destructor",
       {"coroutines/conditional-await-leaks-temporary.cpp"},
       leakTemporariesOfBranch},
      {"awaiter-ends-with-member",
       "The temporaries of a member's initialiser with an await end before the next member",
       {"coroutines/awaiter-ends-with-member.cpp"},
       endTemporariesWithMember},
      {"awaited-variable-leaks",
       "A variable with an await in its initialiser leaks when a temporary throws from its "
       "destructor",
       {"coroutines/awaited-initialiser-leaks-variable.cpp"},
       leakAwaitedVariable},
      {"awaited-array-leaks",
       "The finished elements of an array leak if its full-expression has an await",
       {"coroutines/awaited-array-leaks.cpp"},
       leakArrayBesideAwait},
      {"new-beside-await-leaks",
       "A new-expression that throws leaks if its full-expression has an await",
       {"coroutines/awaited-new-initialiser-leaks.cpp"},
       leakNewBesideAwait},
      {"throw-beside-await-leaks",
       "An exception leaks if its operand throws and its full-expression has an await",
       {"coroutines/awaited-throw-operand-leaks.cpp"},
       leakExceptionBesideAwait},
      {"abandoned-static-temporary",
       "A temporary of a static variable lasts until exit when the initialiser throws",
       {"bugs/abandoned-static-temporary.cpp"},
       keepAbandonedStaticTemporary,
       "CWG2257"},
  };
}

std::vector<Row> modelledInOlderReleases() {
  return {
      {"returned-variable-leaks",
       "A returned variable leaks when a destructor throws during its return",
       {"bugs/returned-variable-leaks.cpp"},
       loseReturnedVariable,
       "GCC Bugzilla PR33799",
       13},
      {"result-in-try-destroyed-twice",
       "The returned object is destroyed twice when a destructor throws in a try block",
       {"bugs/result-in-try-destroyed-twice.cpp", "bugs/result-in-function-try-block.cpp"},
       destroyResultAtEachTry,
       "GCC Bugzilla PR33799",
       16,
       true},
      {"result-leaks-after-label",
       "The returned object leaks when a destructor throws, if a variable follows a label",
       {"bugs/result-leaks-after-label.cpp"},
       leakResultAfterLabel,
       "GCC Bugzilla PR33799",
       13},
      {"shared-operand-copied",
       "The shared operand of ?: is copied as bytes, and destroyed twice",
       {"bugs/gnu-elvis-class-operand.cpp"},
       copySharedOperandAsBytes,
       "",
       16,
       true},
      {"extended-temporary-leaks",
       "An extended temporary leaks when the rest of its aggregate throws",
       {"bugs/nested-list-extended-temporary-leaks.cpp"},
       leakExtendedInList,
       "",
       16},
      {"finished-new-array-destroyed",
       "A finished array from new is destroyed by a later throw",
       {"bugs/array-new-then-throw.cpp"},
       keepFinishedNewArray,
       "GCC Bugzilla PR117827",
       16,
       true},
      {"condition-ends-before-increment",
       "The condition variable of a for loop ends before the increment",
       {"bugs/for-condition-var-before-increment.cpp"},
       endConditionBeforeIncrement,
       "GCC Bugzilla PR86769",
       16,
       true},
      {"binding-temporary-ends-early",
       "A temporary of a structured binding ends before its calls of get",
       {"bugs/structured-binding-temp-order.cpp"},
       endBindingTemporaryEarly,
       "CWG2867",
       16},
  };
}

} // namespace

std::vector<Row> bugsOfGcc() {
  std::vector<Row> rows = modelled();
  llvm::append_range(rows, modelledInOlderReleases());
  llvm::append_range(rows, reproduced());
  return rows;
}

} // namespace unwindle::known
