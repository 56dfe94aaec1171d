#include "oracle/core/rules.h"

#include <cassert>

namespace unwindle::core {

std::span<const RuleInfo> allRules() {
  using enum Rule;
  using enum Basis;
  static constexpr RuleInfo table[] = {
      {ScopeExit, "scope-exit", "[stmt.dcl]", Firm,
       "leaving the scope of a variable destroys it, newest first"},
      {Unwinding, "unwinding", "[except.ctor]", Firm,
       "unwinding destroys every automatic object that is fully constructed"},
      {Temporary, "temporary", "[class.temporary]", Firm,
       "temporaries are destroyed at the end of their full-expression, newest first, also when it "
       "throws"},
      {ExtendedTemporary, "extended-temporary", "[class.temporary]", Firm,
       "a temporary bound to a reference lasts as long as the reference, and is ordered among "
       "variables by its own construction"},
      {RangeTemporary, "range-temporary", "[class.temporary]", Firm,
       "since C++23, the temporaries of a range initialiser last for the whole loop"},
      {BindingTemporary, "binding-temporary", "[dcl.struct.bind]", Firm,
       "the temporaries of a structured binding's initialiser outlive its calls of get"},
      {Parameter, "parameter", "[expr.call]", Firm,
       "a parameter is destroyed once: by the caller at the end of the full-expression in the "
       "Itanium ABI, and by the callee in Microsoft's"},
      {ReturnedObject, "returned-object", "[except.ctor]", Firm,
       "if a destructor throws during a return, unwinding destroys the returned object too, in "
       "order of construction"},
      {ConstructedSubobject, "constructed-subobject", "[except.ctor]", Firm,
       "when a constructor throws, its finished bases and members are destroyed, newest first"},
      {DelegatedObject, "delegated-object", "[except.ctor]", Firm,
       "when the body of a delegating constructor throws, the object is destroyed"},
      {AggregateElement, "aggregate-element", "[except.ctor]", OpenAmongTemporaries,
       "when the initialisation of an aggregate, array or closure throws, its finished elements "
       "are destroyed, newest first"},
      {DestroyedSubobject, "destroyed-subobject", "[class.dtor]", Firm,
       "a destructor destroys members and bases in reverse order, also after one of them throws"},
      {ArrayElement, "array-element", "[except.ctor]", Firm,
       "when the destructor of an element throws, the elements before it are still destroyed"},
      {NewStorage, "new-storage", "[expr.new]", OpenAmongTemporaries,
       "a new-expression frees its storage if, and only if, its initialisation throws"},
      {DeleteStorage, "delete-storage", "[expr.delete]", Firm,
       "a delete-expression frees the storage, also when the destructor throws"},
      {ExceptionStorage, "exception-storage", "Itanium ABI 2.4", Firm,
       "the storage of an exception is freed if its initialisation throws"},
      {ExceptionObject, "exception-object", "[except.throw]", Firm,
       "every exit from a handler ends it, and the last one destroys the exception object"},
      {CatchParameter, "catch-parameter", "[except.handle]", Firm,
       "a handler's parameter is destroyed after the handler's own variables"},
      {StaticObject, "static-object", "[basic.start.term]", Firm,
       "a static or thread-local object is destroyed if it was constructed: at exit, newest first"},
      {StaticGuard, "static-guard", "[stmt.dcl]", Firm,
       "if the initialisation of a static variable throws, it is tried again the next time"},
      {Handler, "handler", "[except.handle]", Firm,
       "an exception goes to the nearest handler that matches, and terminates if it may not go on"},
      {Evaluation, "evaluation", "[intro.abstract]", Firm,
       "a program makes the calls, with the values and in the order, of the abstract machine"},
      {Finally, "finally", "Microsoft's try-finally statement", Firm,
       "a __finally block runs once on every way out of its __try block, and at no other time"},
      {CoroutineState, "coroutine-state", "[dcl.fct.def.coroutine]", Firm,
       "when a coroutine ends, is destroyed or fails to start, its promise is destroyed, then the "
       "copies of its parameters, and then its storage is freed"},
      {CalleeParameter, "callee-parameter", "Clang's trivial_abi", OpenTiming,
       "a trivial_abi parameter is destroyed once, by the callee; the attribute is void on a class "
       "with a non-trivial member or base"},
      {DefaultMemberTemporary, "default-member-temporary", "[intro.execution], CWG1343", OpenTiming,
       "in aggregate initialisation, the temporaries of a default member initialiser belong to the "
       "enclosing full-expression"},
      {InitializerTemporaryThrows, "initializer-temporary-throws", "[except.ctor], by intent",
       Unsettled,
       "a finished member, base or delegated object is destroyed when a temporary of its own "
       "mem-initialiser throws from its destructor"},
      {InitializerUnwindingOrder, "initializer-unwinding-order", "[except.ctor], [class.temporary]",
       Unsettled,
       "unwinding destroys a finished variable or extended temporary before the older temporaries "
       "of its initialiser"},
      {PrvalueAggregateExtension, "prvalue-aggregate-extension", "[class.temporary], CWG1697",
       OpenTiming,
       "a temporary bound to a member of T{...} lasts as long as the object that this prvalue "
       "initialises"},
      {OverlappingPrvalue, "overlapping-prvalue", "[dcl.init], CWG2403", Unsettled,
       "a call initialises a no_unique_address member, or the base of an aggregate, with no copy"},
      {ImmediateResult, "immediate-result", "[class.temporary], CWG2962", Unsettled,
       "the class result of a consteval call is destroyed like any other temporary"},
      {ThrowingExceptionDestructor, "throwing-exception-destructor", "[except.throw], by intent",
       Unsettled, "an exception from the destructor of an exception object leaves the handler"},
      {AbandonedStaticTemporary, "abandoned-static-temporary", "[except.ctor], CWG2257", Firm,
       "when the initialisation of a static variable throws, unwinding destroys the temporaries "
       "that it would have extended"},
      {ThreadLocalStart, "thread-local-start", "[basic.start.dynamic]", Unsettled,
       "the thread-local globals of a file are initialised together, when one is first used"},
      {DisputedOverload, "disputed-overload", "[over.match], P1825, CWG2137", Unsettled,
       "where a defect report has changed which overload is chosen, it is the one that Clang 22 "
       "chooses"},
      {CoroutineEscape, "coroutine-escape", "[dcl.fct.def.coroutine], CWG2934, CWG2935", Unsettled,
       "an exception that leaves the call of a coroutine destroys its returned object, and its "
       "state only if the body has not begun; a destructor that throws while a coroutine is "
       "destroyed does so as in any other exit"},
      {AbandonedAllocation, "abandoned-allocation", "[dcl.fct.def.coroutine], by intent", Unsettled,
       "destroying a coroutine inside a new-expression or a throw frees the storage that it has "
       "obtained"},
      {CoroutineSize, "coroutine-size", "[dcl.fct.def.coroutine]", Unsettled,
       "nothing that a case does depends on the size of a coroutine's state"},
      {CleanupAttribute, "cleanup-attribute", "GNU extension", Unsettled,
       "the last cleanup attribute of a variable runs on every exit, before its destructor"},
      {StatementExpression, "statement-expression", "GNU extension", Unsettled,
       "leaving a statement expression early cleans up as unwinding would, its result included"},
      {IndirectJump, "indirect-jump", "GNU extension", Unsettled,
       "a computed or asm goto destroys the variables whose scope it leaves"},
      {ElvisExtension, "elvis-extension", "GNU extension", Unsettled,
       "a reference extends a temporary through the last operand of ?: with no middle operand, "
       "and not through the first"},
      {ConvertingCastExtension, "converting-cast-extension", "[class.temporary], CWG2666",
       Unsettled,
       "a reference extends the temporary that a cast to a reference makes by a user-defined "
       "conversion"},
      {UnreachedHandler, "unreached-handler", "[except.handle], CWG2219", Unsettled,
       "an exception unwinds the stack for a handler that it will never reach, since a cleanup on "
       "the way ends the program"},
      {ConstructorParameter, "constructor-parameter", "Microsoft ABI", Unsettled,
       "if a constructor's own parameter throws from its destructor, nobody destroys the finished "
       "object"},
      {ObjectsBesideTry, "objects-beside-try", "Clang extension", Unsettled,
       "a function with __try also destroys its objects for a structured exception; Microsoft's "
       "compiler refuses it"},
      {JumpOutOfFinally, "jump-out-of-finally", "Microsoft's try-finally statement", Unsettled,
       "a jump out of a __finally block replaces the exit under way; Clang calls it undefined"},
      {AbandonedException, "abandoned-exception", "Microsoft ABI", Unsettled,
       "a C++ exception is never destroyed if its unwinding is replaced by another exit"},
      {HardwareFault, "hardware-fault", "Microsoft's /EH", Unsettled,
       "a trap or a null access raises a structured exception, also where /EHa does not promise "
       "it"},
  };
  return table;
}

const RuleInfo& describe(Rule rule) {
  const RuleInfo& info = allRules()[static_cast<size_t>(rule)];
  assert(info.rule == rule);
  return info;
}

bool isTemporary(Rule rule) {
  using enum Rule;
  return rule == Temporary || rule == ExtendedTemporary || rule == RangeTemporary ||
         rule == BindingTemporary || rule == Parameter || rule == CalleeParameter ||
         rule == DefaultMemberTemporary || rule == PrvalueAggregateExtension;
}

std::span<const LatitudeInfo> allLatitudes() {
  using enum Latitude;
  static constexpr LatitudeInfo table[] = {
      {ReturnElision, "return-elision", "[class.copy.elision]",
       "a variable that is returned may be the returned object itself"},
      {ThrowElision, "throw-elision", "[class.copy.elision]",
       "a variable that is thrown may be the exception object itself"},
      {CatchElision, "catch-elision", "[class.copy.elision]",
       "a handler's parameter may be the exception object itself"},
      {TrivialCopy, "trivial-copy", "[class.temporary]",
       "a trivially copyable argument or result may travel through a temporary, and so change its "
       "address"},
      {PrvalueElision, "prvalue-elision", "C++14 [class.copy]",
       "before C++17, a copy from a temporary may be made or left out"},
      {BaseFromPrvalue, "base-from-prvalue", "[dcl.init], CWG2403",
       "a base class that is initialised from a prvalue may be copied from it"},
      {ConversionElision, "conversion-elision", "[dcl.init], CWG2327",
       "the result of a conversion function may initialise the object directly"},
      {OmittedAllocation, "omitted-allocation", "[expr.new]",
       "a new-expression may leave out its call of a replaced global allocation function"},
      {AllocationOrder, "allocation-order", "C++14 [expr.new]",
       "before C++17, allocation may follow the evaluation of the constructor's arguments"},
      {DeallocationOrder, "deallocation-order", "[expr.new]",
       "when a constructor throws, its storage may be freed before or after the temporaries of its "
       "arguments are destroyed"},
      {NullDeallocation, "null-deallocation", "[expr.delete]",
       "deleting a null pointer may call the deallocation function"},
      {ThrowTemporaries, "throw-temporaries", "[except.throw]",
       "the temporaries of a throw's operand may be destroyed just before unwinding starts"},
      {RangeParameter, "range-parameter", "[class.temporary], CWG2849",
       "a parameter of a call in a range initialiser may last for the whole loop"},
      {SizedDeallocation, "sized-deallocation", "[new.delete]",
       "where a case replaces the global operator delete both with and without a size, either may "
       "be called"},
      {StaticRetry, "static-retry", "[stmt.dcl]",
       "if a temporary of its initialiser throws from its destructor, a static variable may count "
       "as initialised, or be destroyed and tried again"},
      {ConstantDestruction, "constant-destruction", "[expr.const]",
       "the destructor of a variable that was destroyed at compile time may or may not run again"},
      {ComparisonResult, "comparison-result", "[cstring.syn]",
       "only the sign of the result of memcmp or strcmp is fixed"},
      {CoroutineAllocation, "coroutine-allocation", "[dcl.fct.def.coroutine]",
       "the state of a coroutine may need no call of an allocation function, nor of its "
       "deallocation function"},
      {CoroutineConversion, "coroutine-conversion", "[dcl.fct.def.coroutine], CWG2563",
       "a result of get_return_object of another type is converted at once, or as the call "
       "returns; a coroutine that has ended by then may keep its state so long, and one with no "
       "result need not call it"},
      {ParameterCopyElision, "parameter-copy-elision", "[class.copy.elision]",
       "a coroutine need not copy a parameter that it never uses"},
  };
  return table;
}

const LatitudeInfo& describe(Latitude latitude) {
  const LatitudeInfo& info = allLatitudes()[static_cast<size_t>(latitude)];
  assert(info.latitude == latitude);
  return info;
}

} // namespace unwindle::core
