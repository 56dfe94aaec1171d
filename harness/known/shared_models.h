#pragma once

// Models, and parts of them, that fit bugs of both Clang and GCC.

#include "harness/known/editor.h"

namespace unwindle::known {

/// Calls `each` with the cleanup of a variable, and the `return` statements that spare it.
void forEachReturnedVariable(Editor& editor,
                             llvm::function_ref<void(Site, llvm::ArrayRef<Site>)> each);
Site scopeAround(const Editor& editor, Site site);

/// Unwinding misses the cleanup while the temporaries of its initialiser are destroyed.
void loseWhileTemporariesEnd(Editor& editor, Site cleanup);
/// Unwinding misses it from the end of the list that it arose in to the end of its initialiser.
void loseAfterItsList(Editor& editor, Site cleanup);

/// A variable that is itself the result is forgotten once its `return` has passed over it.
void loseReturnedVariable(Editor& editor);
/// After an exception has abandoned the return of such a variable, no normal exit destroys it.
void loseAfterAbandonedReturn(Editor& editor);
void keepAbandonedStaticTemporary(Editor& editor);

} // namespace unwindle::known
