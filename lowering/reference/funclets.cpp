// Pads in Microsoft's ABI. Each is a funclet, and so is the code of a C++ handler.

#include "lowering/reference/function_writer.h"
#include "oracle/core/walk.h"

namespace unwindle::reference {

using core::Operand;
using core::Primitive;
using core::RunsOn;

namespace {

// Flags of a `catchpad`.
constexpr unsigned byReference = 8;
constexpr unsigned onlyCxx = 64;

bool isPerformed(const core::Statement& statement, Primitive primitive) {
  const auto* node = std::get_if<core::Perform>(&statement.node);
  return node && node->primitive == primitive;
}

} // namespace

// The personality of `__try` runs every cleanup for every exception, and has no C++ handlers. The
// other one is blind to structured exceptions.
void FunctionWriter::choosePersonality() {
  Point attempt = none;
  Point blind = none;
  for (Point point = whole.begin; point < whole.end && module.usesFunclets; ++point) {
    const auto* cleanup = programFacts.nodeAt<core::Cleanup>(point);
    if (cleanup && !isSilent(point) && cleanup->runsOn != RunsOn::Normal) {
      bool seesStructured = function.asynchronous || cleanup->runsOn > RunsOn::All;
      isStructured |=
          cleanup->runsOn == RunsOn::Finally || (seesStructured && programFacts.hasStructured);
      blind = seesStructured ? blind : point;
    }
    if (programFacts.nodeAt<core::Try>(point))
      attempt = std::min(attempt, point);
    if (programFacts.nodeAt<core::Wall>(point) && !function.asynchronous)
      blind = point;
    isStructured |= programFacts.nodeAt<core::Guarded>(point) != nullptr;
  }
  if (attempt != none && (isStructured || (function.asynchronous && programFacts.hasStructured)))
    refuse("a try in a function that sees structured exceptions", attempt);
  if (isStructured && blind != none && programFacts.hasThrows)
    refuse("a cleanup for C++ exceptions alone beside one for structured exceptions", blind);
}

/// Whether a try only says what Microsoft's runtime does with a rethrow. No other can tell.
bool FunctionWriter::isRelay(Point attempt) const {
  const std::vector<core::Handler>& all = node<core::Try>(attempt).handlers;
  if (!all.back().onlyRethrown)
    return false;
  bool onlyRelays = all.size() == 1 && innermostHandlers[attempt - whole.begin] != none;
  bool relays = false;
  core::forEachStatement(all.back().body, [&](const core::Statement& statement) {
    relays |= isPerformed(statement, Primitive::RethrowException);
    onlyRelays &= !std::holds_alternative<core::Call>(statement.node) &&
                  !std::holds_alternative<core::Store>(statement.node);
  });
  if (!relays || !onlyRelays)
    refuse("a handler for what is rethrown that does more than pass it on", attempt);
  return true;
}

std::string FunctionWriter::tokenOf(const Copy& copy, uint32_t handler) const {
  return fmt::format("handler.{}{}", handler, copy.suffix);
}

std::string FunctionWriter::funcletAt(const Copy& copy, Point point) const {
  uint32_t handler = module.usesFunclets ? handlerAt(copy, point) : none;
  return handler == none ? copy.parent : tokenOf(copy, handler);
}

std::string FunctionWriter::edge(Copy& copy, uint32_t from, uint32_t to, const std::string& label) {
  if (from == to || !module.usesFunclets)
    return label;
  if (from == none)
    refuse("a cleanup that outlasts the handler that it is in, and an older one there",
           handlers[to].attempt);
  uint32_t outer = handlerAt(copy, handlers[from].attempt);
  std::string beyond = edge(copy, outer, to, label);
  std::string exit = fmt::format("{}.from.{}", label, from);
  Emitter& out = copy.routine.out;
  out.aside(exit, [&] {
    out.Insert(llvm::CatchReturnInst::Create(out.token(tokenOf(copy, from)), out.block(beyond)));
  });
  return exit;
}

void FunctionWriter::writeFunclet(Routine& routine, uint32_t index) {
  Emitter& out = routine.out;
  Pad pad = routine.pads[index];
  std::string token = fmt::format("pad.{}", index);
  llvm::BasicBlock* next =
      pad.next == none ? nullptr : out.block(fmt::format("unwind.{}", pad.next));
  if (pad.kind != Pad::Kind::Dispatch) {
    llvm::CleanupPadInst* cleanup = out.CreateCleanupPad(out.token(pad.parent));
    out.defineToken(token, cleanup);
    if (pad.kind == Pad::Kind::Terminate) {
      callOrInvoke(routine, module.runtimeFunction("terminate"), {}, token, none);
      out.CreateUnreachable();
    } else {
      writeUnwindingCopy(routine, index, token);
      out.CreateCleanupRet(cleanup, next);
    }
    return;
  }

  llvm::CatchSwitchInst* dispatch = out.CreateCatchSwitch(out.token(pad.parent), next, 1);
  out.defineToken(token, dispatch);
  uint32_t first = std::ranges::find(handlers, pad.site, &HandlerCode::attempt) - handlers.begin();
  for (size_t position : llvm::seq(handlerStarts(pad.site).size())) {
    out.begin(out.newLabel("catch"));
    dispatch->addHandler(out.GetInsertBlock());
    if (const auto* attempt = programFacts.nodeAt<core::Try>(pad.site))
      writeCatchPad(*pad.copy, token, first + position, attempt->handlers[position]);
    else
      writeExceptPad(*pad.copy, token, pad.site);
  }
}

void FunctionWriter::writeCatchPad(Copy& copy, const std::string& dispatch, uint32_t handler,
                                   const core::Handler& node) {
  Routine& routine = copy.routine;
  const HandlerCode& code = handlers[handler];
  requireRuntimeEndsCatch(code, node);
  bool isRead = mentions[core::indexOf(node.caught)].begin != none;
  std::optional<core::SlotId> parameter = copiedParameter(code, node);
  if (!node.type && (isRead || parameter))
    refuse("the object of a handler that catches everything, with funclets,", code.attempt);
  if (parameter && routine.kind != Routine::Kind::Main)
    refuse("a handler's copy inside a cleanup, with funclets,", code.attempt);
  unsigned flags = node.type ? module.qualifiersOf(*node.type) : onlyCxx;
  Emitter& out = routine.out;
  Value* target = out.null();
  if (parameter) {
    target = addressOf(routine, *parameter);
  } else if (isRead) {
    flags |= module.program.types[*node.type].isPointer ? 0 : byReference;
    target = exceptionOfHandler(copy, handler);
  }
  out.defineToken(
      tokenOf(copy, handler),
      out.CreateCatchPad(out.token(dispatch), {node.type ? module.typeInfo(*node.type) : out.null(),
                                               out.getInt32(flags), target}));
  if (isRead && !parameter)
    assign(routine, node.caught, out.loadPointer(target));
  enterHandler(copy, code.attempt, code.range.begin, handler);
}

/// Before it unwinds, the runtime can copy the exception into a slot, and do nothing else.
std::optional<core::SlotId> FunctionWriter::copiedParameter(const HandlerCode& code,
                                                            const core::Handler& node) {
  std::optional<core::SlotId> slot;
  for (Point point = code.early.begin; point < code.early.end; ++point) {
    const auto* call = programFacts.nodeAt<core::Call>(point);
    const auto* perform = programFacts.nodeAt<core::Perform>(point);
    const auto* store = programFacts.nodeAt<core::Store>(point);
    bool copies = call || programFacts.performs(point, Primitive::CopyBytes);
    bool isPossible = !programFacts.nodeAt<core::Load>(point) &&
                      !programFacts.nodeAt<core::Throw>(point) &&
                      !programFacts.nodeAt<core::Rethrow>(point) &&
                      (!store || store->address.kind == Operand::Kind::Slot) &&
                      (!perform || copies || perform->primitive == Primitive::CaughtExactly ||
                       perform->primitive == Primitive::Abort);
    if (copies) {
      const std::vector<Operand>& given = call ? call->arguments : perform->arguments;
      isPossible = !slot && node.type && given.size() == (call ? 2 : 3) &&
                   given[0] == Operand(core::SlotId{given[0].id}) && given[1] == node.caught &&
                   (!call || call->callee.kind == Operand::Kind::Function);
      slot = core::SlotId{isPossible ? given[0].id : 0};
    }
    if (!isPossible)
      refuse("an early block that does more than copy the exception", point);
    if (call)
      module.noteCopier(*node.type, core::FunctionId{call->callee.id});
  }
  return slot;
}

/// The runtime ends a handler as control leaves its funclet, so the core must do nothing later.
void FunctionWriter::requireRuntimeEndsCatch(const HandlerCode& code,
                                             const core::Handler& node) const {
  uint32_t self = &code - handlers.data();
  Point end = none;
  bool relays = false;
  bool actsLater = false;
  for (Point point = code.early.end; point < code.range.end; ++point) {
    bool isOwn = innermostHandlers[point - whole.begin] == self;
    bool acts = programFacts.nodeAt<core::Call>(point) || programFacts.mayUnwind(id, point);
    if (isOwn && programFacts.performs(point, Primitive::EndCatch)) {
      Range body = at(point).cleanupBody;
      bool isCleanup = body.begin > code.attempt && body.end != none;
      Point site = body.begin - 1;
      actsLater |=
          end != none || (isCleanup && (!isSilent(site) || node.body.size() != 1 ||
                                        at(site).owner.begin != code.early.end + 1 ||
                                        programFacts.holds<core::Cleanup>({code.early.end, site})));
      end = isCleanup ? code.range.end : point;
    } else if (acts && end < point) {
      actsLater = true;
    }
    relays |= isOwn && programFacts.nodeAt<core::Try>(point) && !branchesOf(point).empty() &&
              isRelay(point);
  }
  if (actsLater)
    refuse("a handler that goes on after its end_catch, with funclets,", code.attempt);
  if (!relays && programFacts.watchesSearch && programFacts.holds<core::Rethrow>(code.range))
    refuse("a rethrow that is not relayed at the edge of its handler, beside a filter,",
           code.attempt);
}

} // namespace unwindle::reference
