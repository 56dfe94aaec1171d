R"toml(
# The bugs of the corpus, and those that the generator meets in released compilers. The titles and the
# matching of signatures to references are model-labelled. Where no report is known, `tracker` names the
# corpus case. No release from `fixed_in` on has been seen to fail. A bug whose signature names no cleanup
# and no construct is left out, since it would excuse too much. A pattern with fewer than four slashes
# before its + excuses only a reduced fault.

[[known]]
title = "A finished variable leaks when a temporary of its initialiser throws from its destructor"
tracker = "LLVM Discourse topic 23529"
signature = [
  "clang/*/unwinding/missing/*variable/temporary-throws*",
  "clang/*/extended-temporary/missing/temporary/temporary-throws*",
  "clang/*/range-temporary/missing/temporary/temporary-throws*",
  "clang/*/unwinding/missing/variable/unclear*",
  "clang/*/prvalue-aggregate-extension/missing/temporary/temporary-throws*",
]

[[known]]
title = "The returned object leaks when a destructor throws during the return"
tracker = "llvm/llvm-project #12658"
signature = [
  "clang/*/returned-object/missing/result/destructor-throws",
  "clang/*/returned-object/missing/result/destructor-throws+lambda",
  "clang/*/unwinding/missing/returned-variable/destructor-throws",
  "clang/*/returned-object/missing/result/destructor-throws+template",
  "clang/*/unwinding/missing/returned-variable/destructor-throws+aggregate",
]

[[known]]
title = "A variable leaks after an exception has abandoned its return"
tracker = "corpus/bugs/nrvo-abandoned-return.cpp"
signature = "clang/*/scope-exit/missing/returned-variable/scope-end+try"

[[known]]
title = "An exception that is thrown in a conditional is freed in flight"
tracker = "corpus/bugs/conditional-throw-frees-exception.cpp"
signature = "clang/*/exception-storage/extra/storage/any+conditional"

[[known]]
title = "A finished new-expression is freed by a later throw"
tracker = "corpus/bugs/finished-new-is-freed.cpp"
signature = [
  "clang/*/new-storage/extra/storage/any+new",
  "clang/*/new-storage/extra/storage/any+conditional+new*",
  "clang/*/new-storage/residue/storage/any+conditional+new*",
  "clang/*/delete-storage/repeated/storage/*+new",
  "clang/*/new-storage/residue/storage/any+new",
  "clang/*/new-storage/extra/storage/any+aggregate*+new",
]

[[known]]
title = "The destructor of a variant member is not emitted"
tracker = "llvm/llvm-project #93251"
signature = "clang/linux/rejected/the-link-fails"
fixed_in = 22

[[known]]
title = "A temporary of a default member initialiser ends at the wrong time"
tracker = "llvm/llvm-project #85601"
signature = [
  "clang/*/temporary/out-of-order/temporary/scope-end*+default-member*",
  "clang/*/extended-temporary/out-of-order/temporary/scope-end*+default-member*",
  "clang/*/scope-exit/out-of-order/variable/scope-end*+default-member*",
  "clang/*/out-of-order/*+default-member*",
]

[[known]]
title = "A cleanup beside a consteval call runs at the wrong time"
tracker = "llvm/llvm-project #60709"
signature = "clang/*+consteval*"
fixed_in = 19

[[known]]
title = "An extended temporary in a nested list leaks when a later element throws"
tracker = "no report found"
signature = [
  "clang/*/extended-temporary/missing/temporary/exception+a*",
  "clang/*/prvalue-aggregate-extension/missing/temporary/exception+a*",
  "clang/*extended-temporary/missing/*+a*+coroutine*",
  "clang/*aggregate-extension/missing/*+a*+coroutine*",
]

[[known]]
title = "An erroneous array length goes to the allocation function"
tracker = "corpus/combined/array-new-bad-length.cpp"
signature = [
  "clang/*/evaluation/wrong-value/none/any+computed-length+new",
  "clang/*/evaluation/extra/none/any+computed-length+new",
  "clang/*/handler/wrong-course/exception/any+computed-length+new+optimised",
  "gcc/*/evaluation/wrong-value/none/any+computed-length+new",
  "gcc/*/evaluation/extra/none/any+computed-length+new",
]

[[known]]
title = "A finished array from new is destroyed by a later throw"
tracker = "corpus/combined/open-array-new-and-closure.cpp"
signature = "clang/*/aggregate-element/extra/element/any+new"
fixed_in = 19

[[known]]
title = "A closure that a default member initialiser makes is never destroyed"
tracker = "llvm/llvm-project #196469"
signature = "clang/*/default-member-temporary/missing/temporary/*+lambda*"

[[known]]
title = "A temporary of a range initialiser ends before the loop"
tracker = "llvm/llvm-project #85613, #165182"
signature = [
  "clang/*/range-temporary/out-of-order/temporary/scope-end*",
  "clang/*/out-of-order/*+loop+template",
]

[[known]]
title = "A temporary of a static variable lasts until exit when the initialiser throws"
tracker = "CWG2257"
signature = "*/abandoned-static-temporary/out-of-order/*"

[[known]]
title = "A temporary of a range list leaks when a later element throws"
tracker = "corpus/bugs/range-list-temporary-leaks.cpp"
signature = "clang/*/range-temporary/missing/temporary/exception+aggregate+loop"

[[known]]
title = "A temporary of a structured binding ends before its calls of get"
tracker = "CWG2867"
signature = "clang/*/binding-temporary/out-of-order/temporary/scope-end*"

[[known]]
title = "A parameter is destroyed twice when a conditional call throws"
tracker = "llvm/llvm-project #60112"
signature = [
  "clang/*/callee-parameter/repeated/parameter/exception*",
  "clang/*/callee-parameter/extra/parameter/any+conditional",
  "clang/msvc/parameter/repeated/parameter/exception*",
]
fixed_in = 19

[[known]]
title = "A temporary of a range initialiser with a consteval call is destroyed twice"
tracker = "corpus/bugs/range-temporary-beside-consteval.cpp"
signature = "clang/*+consteval*+loop*"

[[known]]
title = "The initial awaiter is destroyed after unhandled_exception"
tracker = "corpus/coroutines/initial-awaiter-outlives-handler.cpp"
signature = "clang/*/temporary/out-of-order/temporary/exception+coroutine"

[[known]]
title = "Destroying a coroutine in the middle of an initialiser leaks what is finished"
tracker = "llvm/llvm-project #63818, #88478"
signature = [
  "clang/*/aggregate-element/missing/element/destroy+*coroutine*",
  "clang/*/callee-parameter/missing/parameter/destroy+*coroutine*",
]
fixed_in = 19

[[known]]
title = "The default argument of an array's element outlives it in a range initialiser"
tracker = "corpus/bugs/range-array-default-argument-leaks.cpp"
signature = "clang/*/temporary/*+array+loop*"

[[known]]
title = "A final awaiter that was never built is destroyed"
tracker = "llvm/llvm-project #57339"
signature = "clang/*/evaluation/extra/none/any+aggregate+coroutine*"

[[known]]
title = "A __finally block runs for a call made before its __try"
tracker = "corpus/windows/call-just-before-try-is-inside-it.cpp"
signature = "clang/msvc/finally/extra/finally/any*"
fixed_in = 22

[[known]]
title = "A __finally block runs twice"
tracker = "corpus/windows/collided-unwind.c"
signature = "clang/msvc/finally/repeated/finally/*"
fixed_in = 22

[[known]]
title = "A filter that reads an indirect parameter crashes the compiler"
tracker = "llvm/llvm-project #180648"
signature = "clang/msvc/crash/*/clone-recoverAddrOfEscapedLocal"

[[known]]
title = "Unwind information v2 with a __finally crashes the compiler"
tracker = "llvm/llvm-project #196138"
signature = "clang/msvc/crash/*/evaluateAsRelocatableImpl-evaluateAsRelocatableImpl"

[[known]]
title = "The machine outliner breaks the prologue of a funclet"
tracker = "llvm/llvm-project #213862"
signature = "clang/msvc/rejected/starting-epilogue-*"

[[known]]
title = "A coroutine with a handler in a loop gives WebAssembly that is not valid, or a crash"
tracker = "llvm/llvm-project #217723"
signature = [
  "clang/wasm32/rejected/its-WebAssembly-is-not-valid-type-mismatch-br_table-*+coroutine*",
  "clang/wasm32/crash/signal/addNestedTryTable-*",
]

[[known]]
title = "The returned object is destroyed after the older variables"
tracker = "CWG2176"
signature = "gcc/*/returned-object/out-of-order/result/destructor-throws*"

[[known]]
title = "A returned variable leaks when a destructor throws during its return"
tracker = "GCC Bugzilla PR33799"
signature = [
  "gcc/*/unwinding/missing/returned-variable/destructor-throws*",
  "gcc/*/unwinding/missing/returned-variable/temporary-throws*",
]
fixed_in = 13

[[known]]
title = "In a function with a label, the returned object leaks, or is destroyed though it was never made"
tracker = "GCC Bugzilla PR33799"
signature = [
  "gcc/*/evaluation/extra/none/any+switch+try",
  "gcc/*/out-of-order/*+switch+try",
  "gcc/*/returned-object/missing/result/destructor-throws*+label*",
  "gcc/*/returned-object/missing/result/destructor-throws*+goto*",
  "gcc/*/returned-object/missing/result/destructor-throws*+switch*",
  "gcc/*+label+try*",
  "gcc/*/returned-object/missing/result/unclear+label*",
]
fixed_in = 13

[[known]]
title = "The returned object leaks when a destructor throws during the return"
tracker = "GCC Bugzilla PR33799"
signature = "gcc/*/returned-object/missing/result/destructor-throws*"
fixed_in = 12

[[known]]
title = "A return before a try block crashes the compiler if a destructor may throw"
tracker = "no report found"
signature = [
  "gcc/*/crash/Segmentation-fault/unknown+try",
  "gcc/*/crash/Segmentation-fault/maybe_splice_retval_cleanup-do_poplevel",
]
fixed_in = 13

[[known]]
title = "A returned variable leaks on a jump back past its declaration"
tracker = "GCC Bugzilla PR92407"
signature = "gcc/*/scope-exit/missing/returned-variable/jump+goto"
fixed_in = 16

[[known]]
title = "A finished aggregate or extended temporary leaks when a temporary throws from its destructor"
tracker = "no report found"
signature = [
  "gcc/*/extended-temporary/missing/temporary/temporary-throws*",
  "gcc/*/unwinding/missing/variable/temporary-throws+lambda*",
  "gcc/*/unwinding/missing/variable/temporary-throws+aggregate*",
  "gcc/*destroyed-subobject/missing/*+a*",
  "gcc/*destroyed-subobject/missing/*+lambda",
]
fixed_in = 12

[[known]]
title = "An extended temporary leaks when the rest of its aggregate throws"
tracker = "no report found"
signature = [
  "gcc/*/extended-temporary/missing/temporary/exception+a*",
  "gcc/*/prvalue-aggregate-extension/missing/temporary/exception+a*",
  "gcc/*/extended-temporary/missing/temporary/exception+default-member",
  "gcc/*/prvalue-aggregate-extension/missing/temporary/exception+default-member",
]
fixed_in = 13

[[known]]
title = "The arguments of a new-expression are evaluated before its allocation"
tracker = "corpus/bugs/finished-new-is-freed.cpp"
signature = [
  "gcc/*/evaluation/extra/none/any+new",
  "gcc/*/evaluation/wrong-course/none/any*+new*",
  "gcc/*/evaluation/wrong-value/none/any+aggregate*+new",
]
fixed_in = 12

[[known]]
title = "A finished array from new is destroyed by a later throw"
tracker = "GCC Bugzilla PR117827"
signature = [
  "gcc/*/evaluation/extra/none/any+new",
  "gcc/*/aggregate-element/extra/element/any+new",
  "gcc/*/aggregate-element/extra/element/any+conditional+new",
  "gcc/*subobject/extra/*any+new",
  "gcc/*/repeated/*scope-end+new",
  "gcc/*subobject/extra/*+conditional+new",
]
fixed_in = 16

[[known]]
title = "A temporary in an aggregate's initialiser ends with its element"
tracker = "corpus/bugs/aggregate-temp-dtor-throws.cpp"
signature = [
  "gcc/*/temporary/out-of-order/temporary/scope-end+a*",
  "gcc/*/temporary/out-of-order/temporary/scope-end+new*",
  "gcc/*/parameter/out-of-order/parameter/scope-end+a*",
  "gcc/*/extended-temporary/out-of-order/temporary/scope-end+aggregate",
  "gcc/*/destroyed-subobject/out-of-order/subobject/scope-end+lambda",
  "gcc/*/out-of-order/parameter*scope-end+lambda*",
  "gcc/*/out-of-order/parameter*scope-end+template",
  "gcc/*/out-of-order/temporary*scope-end+lambda*",
  "gcc/*/binding-temporary/out-of-order/temporary/scope-end+aggregate*",
  "gcc/*/out-of-order/*scope-end*+initializer-list*",
  "gcc/*/new-storage/extra/storage/any+new",
  "gcc/*/parameter/out-of-order/parameter/scope-end+new*",
  "gcc/*/out-of-order/*scope-end+default-member*",
]
fixed_in = 12

[[known]]
title = "The finished members of an aggregate temporary leak"
tracker = "GCC Bugzilla PR66139"
signature = "gcc/*/aggregate-element/missing/element/exception*"
fixed_in = 12

[[known]]
title = "The rest of an array leaks when the destructor of an element throws"
tracker = "GCC Bugzilla PR66451"
signature = [
  "gcc/*/array-element/missing/element/exception",
  "gcc/*/array-element/missing/element/exception+array",
  "gcc/*/array-element/missing/element/exception+initializer-list",
  "gcc/*/array-element/missing/element/exception+array+try",
]
fixed_in = 12

[[known]]
title = "A failed constructor calls a destroying operator delete"
tracker = "GCC Bugzilla PR100588"
signature = "gcc/*+destroying-delete+new"
fixed_in = 12

[[known]]
title = "An extended temporary ends before the aggregate that refers to it"
tracker = "corpus/bugs/extended-temp-dies-before-aggregate.cpp"
signature = [
  "gcc/*/scope-exit/out-of-order/variable/scope-end+aggregate*",
  "gcc/*/scope-exit/out-of-order/variable/scope-end+default-member",
  "gcc/*/evaluation/wrong-value/none/any+aggregate",
  "gcc/*/extended-temporary/out-of-order/temporary/scope-end+aggregate",
  "gcc/*/extended-temporary/out-of-order/temporary/temporary-throws+a*",
]

[[known]]
title = "The condition variable of a for loop ends before the increment"
tracker = "GCC Bugzilla PR86769"
signature = [
  "gcc/*/scope-exit/out-of-order/variable/scope-end*+loop*",
  "gcc/*/scope-exit/out-of-order/variable/destroy+coroutine+loop",
]
fixed_in = 16

[[known]]
title = "The shared operand of ?: is copied as bytes, and destroyed twice"
tracker = "corpus/bugs/gnu-elvis-class-operand.cpp"
signature = "gcc/*+elvis*"
fixed_in = 16

[[known]]
title = "A temporary of a structured binding ends before its calls of get"
tracker = "CWG2867"
signature = "gcc/*/binding-temporary/out-of-order/temporary/scope-end*"
fixed_in = 16

[[known]]
title = "A finished row of an array is destroyed twice when a later element throws"
tracker = "no report found"
signature = [
  "gcc/*/aggregate-element/repeated/element/exception+array",
  "gcc/*/aggregate-element/repeated/element/exception+array+try",
]

[[known]]
title = "A member of an aggregate leaks when that is the right operand of a comma"
tracker = "no report found"
signature = "gcc/*/aggregate-element/missing/element/exception*+comma*"

[[known]]
title = "A cast to a reference keeps a temporary from being extended"
tracker = "corpus/bugs/cast-does-not-extend.cpp"
signature = "gcc/*/out-of-order/*+cast*"

[[known]]
title = "An exception leaks if its operand throws in a default argument or an await"
tracker = "corpus/bugs/throw-in-default-argument-leaks.cpp"
signature = "gcc/*/exception-storage/missing/storage/exception*"

[[known]]
title = "The storage of a new-expression leaks if an await in its initialiser throws"
tracker = "corpus/coroutines/awaited-new-initialiser-leaks.cpp"
signature = [
  "gcc/*/new-storage/missing/storage/exception+*coroutine+new*",
  "gcc/*/new-storage/residue/storage/any+coroutine+new",
]

[[known]]
title = "An await after a conditional temporary crashes the compiler"
tracker = "corpus/coroutines/await-after-conditional-temporary.cpp"
signature = "gcc/*/crash/in-lower_stmt/lower"

[[known]]
title = "An await before a conditional range crashes the compiler"
tracker = "corpus/coroutines/await-before-range-conditional.cpp"
signature = "gcc/*/crash/in-get_callee_fndecl/unknown*+coroutine+loop*"

[[known]]
title = "Awaits and temporaries are moved to the front of their full-expression"
tracker = "corpus/coroutines/braced-init-order.cpp"
signature = [
  "gcc/*/evaluation/wrong-course/none/any+aggregate+coroutine",
  "gcc/*/evaluation/extra/none/any+coroutine",
  "gcc/*/evaluation/extra/none/any+coroutine+lambda*",
  "gcc/*/evaluation/wrong-course/none/any+coroutine",
  "gcc/*/evaluation/wrong-value/none/any+array+coroutine",
  "gcc/*/evaluation/wrong-course/none/any+coroutine+lambda*",
]

[[known]]
title = "A coroutine does some of a branch of a conditional that is not taken"
tracker = "corpus/coroutines/await-in-branch-not-taken.cpp"
signature = [
  "gcc/*/evaluation/extra/none/any+conditional+coroutine*",
  "gcc/*/exception-storage/residue/storage/any+conditional+coroutine",
  "gcc/*/evaluation/wrong-course/none/any+conditional+coroutine*",
]

[[known]]
title = "The temporary of a structured binding is destroyed twice"
tracker = "corpus/bugs/bound-temporary-destroyed-twice.cpp"
signature = "gcc/*/extended-temporary/repeated/temporary/exception+template*"

[[known]]
title = "An await in a range initialiser ends its temporaries early, or never"
tracker = "corpus/coroutines/range-awaiter-ends-early.cpp"
signature = "gcc/*/range-temporary/*+coroutine+loop"

[[known]]
title = "A finished member of a nested aggregate is destroyed twice"
tracker = "corpus/bugs/nested-member-destroyed-twice.cpp"
signature = [
  "gcc/*/aggregate-element/repeated/element/exception+aggregate*",
  "gcc/*/aggregate-element/repeated/element/exception+default-member",
  "gcc/*/destroyed-subobject/repeated/subobject/scope-end*",
  "gcc/*/aggregate-element/repeated/element/exception",
  "gcc/*/aggregate-element/extra/element/any",
]

[[known]]
title = "An exception leaves a noexcept function past a handler that does not take it"
tracker = "corpus/bugs/exception-leaves-noexcept-past-handler.cpp"
signature = [
  "gcc/*/handler/wrong-course/exception/any+try",
  "gcc/*/handler/wrong-course/exception/any+aggregate+try",
]

[[known]]
title = "The storage of a new-expression in a default argument leaks"
tracker = "corpus/bugs/new-in-default-argument-leaks.cpp"
signature = [
  "gcc/*/new-storage/missing/storage/exception+new",
  "gcc/*/new-storage/missing/storage/exception+aggregate+new",
]

[[known]]
title = "Empty braces are rejected for an aggregate with a defaulted array member"
tracker = "corpus/bugs/defaulted-array-member-rejected.cpp"
signature = [
  "gcc/*/rejected/could-not-convert-from-to+array",
  "gcc/*/rejected/invalid-initialization-of-reference-*+array",
]

[[known]]
title = "An array leaks when a temporary of its initialiser throws from its destructor"
tracker = "corpus/bugs/array-leaks-when-temporary-throws.cpp"
signature = [
  "gcc/*/unwinding/missing/variable/temporary-throws+array",
  "gcc/*/extended-temporary/missing/temporary/temporary-throws*+array",
]

[[known]]
title = "The rest of an array leaks in delete[] when the destructor of an element throws"
tracker = "no report found"
signature = "gcc/*/array-element/missing/element/exception+new"
fixed_in = 16

[[known]]
title = "A temporary is not extended through a pointer to a member"
tracker = "no report found"
signature = "gcc/*/out-of-order/*+member-pointer*"
fixed_in = 16

[[known]]
title = "Empty braces for an array member crash the compiler in a template"
tracker = "no report found"
signature = "gcc/*/crash/in-check_noexcept_r/*"
fixed_in = 16

[[known]]
title = "A variable with an await in its initialiser leaks when a temporary throws from its destructor"
tracker = "corpus/coroutines/awaited-initialiser-leaks-variable.cpp"
signature = "gcc/*/missing/*temporary-throws+coroutine"

[[known]]
title = "A temporary beside a conditional await leaks when another throws from its destructor"
tracker = "corpus/coroutines/conditional-await-leaks-temporary.cpp"
signature = "gcc/*/missing/*temporary-throws+conditional+coroutine*"

[[known]]
title = "An awaiter in a condition ends before its full-expression"
tracker = "corpus/coroutines/awaiter-in-condition-ends-early.cpp"
signature = "gcc/*temporary/out-of-order/*+conditional+coroutine"

[[known]]
title = "An array new in a coroutine crashes the compiler"
tracker = "corpus/coroutines/array-new-beside-virtual-base.cpp"
signature = "gcc/*/crash/in-verify_stmt_tree_r/*"

[[known]]
title = "A coroutine whose result may throw from its destructor crashes the compiler"
tracker = "GCC Bugzilla PR102051"
signature = "gcc/*/crash/in-gimplify_var_or_parm_decl/*"
fixed_in = 16

[[known]]
title = "An await in the list of an initializer_list crashes the compiler"
tracker = "no report found"
signature = [
  "gcc/*/crash/signal/unknown*+coroutine*",
  "gcc/*/rejected/array-used-as-initializer*+coroutine*",
]
fixed_in = 16

[[known]]
title = "An await in a template is rejected, or crashes the compiler"
tracker = "no report found"
signature = [
  "gcc/*/rejected/insufficient-contextual-information-*+coroutine*+template",
  "gcc/*/rejected/left-operand-of-comma-operator-*+coroutine*+template",
  "gcc/*/crash/in-gimplify_expr/*+coroutine+template",
  "gcc/*/crash/Segmentation-fault*+coroutine+template",
]
fixed_in = 16

[[known]]
title = "A list with an await builds the wrong number of elements"
tracker = "no report found"
signature = [
  "gcc/*/evaluation/wrong-course/none/any*+array+coroutine*",
  "gcc/*/evaluation/wrong-course/none/any*+computed-length+coroutine*",
]
fixed_in = 16

[[known]]
title = "A coroutine with an await in a condition is not destroyed, or crashes"
tracker = "no report found"
signature = "gcc/*+condition-await*"
fixed_in = 16

[[known]]
title = "An object that is built beside an await is copied as bytes, and destroyed twice"
tracker = "GCC Bugzilla PR99576"
signature = [
  "gcc/*/extra/*+coroutine*",
  "gcc/*/repeated/*+coroutine*",
  "gcc/*/evaluation/wrong-value/none/any*+coroutine*",
  "gcc/*exception-object/out-of-order/*+coroutine",
  "gcc/*parameter/out-of-order/*+coroutine",
  "gcc/*scope-exit/out-of-order/*+conditional+coroutine",
  "gcc/*temporary/missing/*+coroutine*",
  "gcc/*scope-exit/out-of-order/*+array+coroutine",
  "gcc/*/missing/*+aggregate+coroutine*",
]
fixed_in = 13

[[known]]
title = "In a function-try-block, the returned object is destroyed twice when a destructor throws"
tracker = "GCC Bugzilla PR33799"
signature = "gcc/*/returned-object/repeated/result/destructor-throws+try"
fixed_in = 16

[[known]]
title = "An await in the initialiser of a placement new crashes the compiler"
tracker = "no report found"
signature = "gcc/*/crash/in-expand_expr_real_1/*"
fixed_in = 12

[[known]]
title = "An aggregate after a comma crashes the compiler in a default argument or member"
tracker = "corpus/bugs/default-aggregate-after-comma.cpp"
signature = "gcc/*/crash/in-create_tmp_var/*+comma*"

[[known]]
title = "A trivial copy through a cast is left out of a list"
tracker = "corpus/bugs/copy-through-cast-is-elided.cpp"
signature = "gcc/*/missing/*+cast*"
fixed_in = 16

[[known]]
title = "An array member of an aggregate after a comma is destroyed twice"
tracker = "corpus/bugs/array-after-comma-destroyed-twice.cpp"
signature = "gcc/*/repeated/*+array+comma*"
fixed_in = 16
)toml"
