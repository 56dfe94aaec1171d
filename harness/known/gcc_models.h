#pragma once

// The models of GCC's bugs. gcc.cpp gives each its title and its case.

#include "harness/known/shared_models.h"
#include "harness/known/shipped.h"

namespace unwindle::known::gcc {

// gcc_returns.cpp
void destroyResultLate(Editor& editor);
void leakResultAfterLabel(Editor& editor);
void destroyResultAtEachTry(Editor& editor);

// gcc_temporaries.cpp
void endExtendedBeforeVariable(Editor& editor);
void repeatExtendedWhenTemporaryThrows(Editor& editor);
void leakExtendedArray(Editor& editor);
void leakArrayVariable(Editor& editor);
void repeatBoundTemporary(Editor& editor);
void endBindingTemporaryEarly(Editor& editor);
void leakExtendedInList(Editor& editor);
void endConditionBeforeIncrement(Editor& editor);
void copySharedOperandAsBytes(Editor& editor);
void endCastTemporaryEarly(Editor& editor);
void endRangeArgumentsInTextOrder(Editor& editor);

// gcc_coroutines.cpp
void hoistAwaits(Editor& editor);
void endTemporariesWithBranch(Editor& editor);
void leakTemporariesOfBranch(Editor& editor);
void endTemporariesWithMember(Editor& editor);
void leakAwaitedVariable(Editor& editor);
void leakArrayBesideAwait(Editor& editor);
void leakNewBesideAwait(Editor& editor);
void leakExceptionBesideAwait(Editor& editor);

// gcc_lists.cpp
void flattenNestedLists(Editor& editor);
void repeatFinishedRows(Editor& editor);
void leakListAfterComma(Editor& editor);
void keepFinishedNewArray(Editor& editor);
void leakNewInDefault(Editor& editor);
void leakExceptionInDefault(Editor& editor);

/// The bugs that have no model, in gcc_reproducers.cpp.
std::vector<Row> reproduced();

} // namespace unwindle::known::gcc
