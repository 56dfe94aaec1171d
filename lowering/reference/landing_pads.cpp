// Pads in the Itanium ABI. A landing pad saves the exception, and branches into the chain.

#include "lowering/reference/function_writer.h"

namespace unwindle::reference {

namespace {

constexpr std::string_view landed = "{ ptr, i32 }";

/// A cleanup that unwinding runs may catch an exception of its own, so it has its own variables.
std::string savedException(Text& text, const std::string& parent) {
  return text.inEntry("%exception." + parent, fmt::format("alloca {}", landed));
}

std::string savedPart(Text& text, const std::string& parent, int part) {
  return text.value("extractvalue {} {}, {}", landed,
                    text.value("load {}, ptr {}", landed, savedException(text, parent)), part);
}

// [except.handle]: an implicit handler is active when a throw leads to terminate.
void callTerminate(ModuleWriter& module, Text& text, const std::string& exception) {
  text.value("call ptr {}(ptr {})", module.runtime("__cxa_begin_catch"), exception);
  text.line("call void {}()", module.runtime("terminate"));
  text.line("unreachable");
}

} // namespace

std::string FunctionWriter::landingPad(Routine& routine, uint32_t index) {
  Text& text = routine.text;
  if (routine.pads[index].kind == Pad::Kind::Terminate) {
    text.aside("terminate", [&] {
      std::string pair = text.value("landingpad {} catch ptr null", landed);
      callTerminate(module, text, text.value("extractvalue {} {}, 0", landed, pair));
    });
    return "terminate";
  }
  std::string label = fmt::format("landing.{}", index);
  text.aside(label, [&] {
    std::string clauses;
    std::set<std::optional<core::TypeId>> caught;
    auto add = [&](std::optional<core::TypeId> type) {
      if (caught.insert(type).second)
        clauses += " catch ptr " + (type ? module.typeInfo(*type) : "null");
    };
    bool cleansUp = false;
    for (uint32_t step = index; step != none; step = routine.pads[step].next) {
      const Pad& pad = routine.pads[step];
      cleansUp |= pad.kind == Pad::Kind::Cleanup;
      if (pad.kind == Pad::Kind::Terminate)
        add(std::nullopt);
      if (pad.kind == Pad::Kind::Dispatch && !programFacts.nodeAt<core::Try>(pad.site))
        refuse("a filter, with landing pads,", pad.site);
      if (pad.kind == Pad::Kind::Dispatch)
        for (const core::Handler& handler : node<core::Try>(pad.site).handlers)
          add(handler.type);
    }
    std::string pair =
        text.value("landingpad {}{}{}", landed,
                   cleansUp && !caught.contains(std::nullopt) ? " cleanup" : "", clauses);
    text.line("store {} {}, ptr {}", landed, pair,
              savedException(text, routine.pads[index].parent));
    text.line("br label %unwind.{}", index);
  });
  return label;
}

void FunctionWriter::writeItaniumPad(Routine& routine, uint32_t index) {
  Text& text = routine.text;
  Pad pad = routine.pads[index];
  if (pad.kind == Pad::Kind::Terminate)
    return callTerminate(module, text, savedPart(text, pad.parent, 0));
  std::string next = pad.next == none ? "resume" : fmt::format("unwind.{}", pad.next);
  if (pad.next == none)
    text.aside(next, [&] {
      text.line("resume {} {}", landed,
                text.value("load {}, ptr {}", landed, savedException(text, "none")));
    });
  if (pad.kind == Pad::Kind::Dispatch)
    return writeSelection(routine, pad, next);
  writeUnwindingCopy(routine, index, std::to_string(index));
  text.line("br label %{}", next);
}

std::string FunctionWriter::exceptionOfHandler(Copy& copy, uint32_t handler) {
  return variable(copy, fmt::format("caught.{}{}", handler, copy.suffix), "ptr");
}

void FunctionWriter::writeSelection(Routine& routine, const Pad& pad,
                                    const std::string& otherwise) {
  Text& text = routine.text;
  uint32_t number = std::ranges::find(handlers, pad.site, &HandlerCode::attempt) - handlers.begin();
  std::string selector = savedPart(text, pad.parent, 1);
  for (const core::Handler& handler : node<core::Try>(pad.site).handlers) {
    if (!handler.early.empty())
      refuse("a handler with an early block, with landing pads,", pad.site);
    std::string next = text.newLabel("not.caught");
    if (handler.type) {
      std::string wanted =
          text.value("call i32 @llvm.eh.typeid.for.p0(ptr {})", module.typeInfo(*handler.type));
      std::string taken = text.newLabel("catch");
      text.line("br i1 {}, label %{}, label %{}",
                text.value("icmp eq i32 {}, {}", selector, wanted), taken, next);
      text.begin(taken);
    }
    std::string exception = savedPart(text, pad.parent, 0);
    text.line("store ptr {}, ptr {}", exception, exceptionOfHandler(*pad.copy, number));
    assign(routine, handler.caught,
           text.value("call ptr {}(ptr {})", module.runtime("__cxa_get_exception_ptr"), exception));
    enterHandler(*pad.copy, pad.site, handlers[number].range.begin, number);
    ++number;
    text.begin(next);
  }
  text.line("br label %{}", otherwise);
}

} // namespace unwindle::reference
