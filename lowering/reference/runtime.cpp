// What lowered code calls in the platform's libraries, and the helpers that it brings along.

#include "lowering/reference/module_writer.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

namespace unwindle::reference {

namespace {

struct Imported {
  std::string_view purpose;
  /// With `@` where the name goes. `$purpose$` stands for the name of another.
  std::string_view text;
  /// On Linux, MinGW and MSVC. An empty one is that before it, and the first is the purpose.
  std::string_view symbols[3] = {};
};

constexpr Imported imported[] = {
    {"personality",
     "declare i32 @(...)",
     {"__gxx_personality_v0", "__gxx_personality_seh0", "__CxxFrameHandler3"}},
    {"__C_specific_handler", "declare i32 @(...)"},
    {"__cxa_allocate_exception", "declare ptr @(i64) nounwind"},
    {"__cxa_free_exception", "declare void @(ptr) nounwind"},
    {"__cxa_throw", "declare void @(ptr, ptr, ptr)"},
    {"__cxa_rethrow", "declare void @()"},
    {"__cxa_get_exception_ptr", "declare ptr @(ptr) nounwind readonly willreturn"},
    {"__cxa_begin_catch", "declare ptr @(ptr) nounwind"},
    {"__cxa_end_catch", "declare void @()"},
    {"_CxxThrowException", "declare void @(ptr, ptr)"},
    {"RaiseException", "declare void @(i32, i32, i32, ptr)"},
    {"terminate", "declare void @() nounwind", {"_ZSt9terminatev", "", "__std_terminate"}},
    {"uncaught_exceptions",
     "declare i32 @() nounwind",
     {"_ZSt19uncaught_exceptionsv", "", "?uncaught_exceptions@std@@YAHXZ"}},
    {"set_terminate",
     "declare ptr @(ptr) nounwind",
     {"_ZSt13set_terminatePFvvE", "", "set_terminate"}},
    {"new", "declare ptr @(i64) nobuiltin", {"_Znwm", "_Znwy", "??2@YAPEAX_K@Z"}},
    {"new[]", "declare ptr @(i64) nobuiltin", {"_Znam", "_Znay", "??_U@YAPEAX_K@Z"}},
    {"delete", "declare void @(ptr) nobuiltin nounwind", {"_ZdlPv", "", "??3@YAXPEAX@Z"}},
    {"delete[]", "declare void @(ptr) nobuiltin nounwind", {"_ZdaPv", "", "??_V@YAXPEAX@Z"}},
    {"malloc", "declare ptr @(i64) nounwind"},
    {"free", "declare void @(ptr) nounwind"},
    {"atexit", "declare i32 @(ptr) nounwind"},
    {"thread_atexit",
     "declare i32 @(ptr, ptr, ptr) nounwind",
     {"__cxa_thread_atexit", "", "__tlregdtor"}},
    {"exit", "declare void @(i32) nounwind"},
    {"_Exit", "declare void @(i32) nounwind"},
    {"abort", "declare void @() nounwind"},
    {"fprintf", "declare i32 @(ptr, ptr, ...) nounwind"},
    {"snprintf", "declare i32 @(ptr, i64, ptr, ...) nounwind"},
    {"fwrite", "declare i64 @(ptr, i64, i64, ptr) nounwind"},
    {"__acrt_iob_func", "declare ptr @(i32) nounwind"},
    {"stdout", "@ = external global ptr"},
    {"stderr", "@ = external global ptr"},
    {"__dso_handle", "@ = external hidden global i8"},
    {"__ImageBase", "@ = external dso_local constant i8"},
    {"type_info", "@ = external constant ptr", {"??_7type_info@@6B@"}},
    {"unsupported", "declare void @()", {"core.unsupported"}},

    // libstdc++ reaches an exception through an `exception_ptr`, which holds only its address.
    {"_ZSt17current_exceptionv", "declare void @(ptr sret(ptr)) nounwind"},
    {"retain",
     "declare void @(ptr) nounwind",
     {"_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv"}},
    {"release",
     "declare void @(ptr) nounwind",
     {"_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv"}},
    {"rethrow",
     "declare void @(ptr)",
     {"_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE"}},
    {"__cxa_init_primary_exception", "declare ptr @(ptr, ptr, ptr) nounwind"},
    {"core.current_exception", R"(define internal ptr @() {
  %holder = alloca ptr
  call void $_ZSt17current_exceptionv$(ptr sret(ptr) %holder)
  %object = load ptr, ptr %holder
  call void $release$(ptr %holder)
  ret ptr %object
})"},

    {"core.terminate_handler", "@ = internal global ptr null"},
    {"core.default_handler", "@ = internal global ptr null"},
    // In the core, null stands for the handler that the program started with.
    {"core.set_terminate", R"(define internal ptr @(ptr %new) {
  %old = load ptr, ptr $core.terminate_handler$
  store ptr %new, ptr $core.terminate_handler$
  %replaced = call ptr $set_terminate$(ptr %new)
  %saved = load ptr, ptr $core.default_handler$
  %wasDefault = icmp eq ptr %old, null
  %default = select i1 %wasDefault, ptr %replaced, ptr %saved
  store ptr %default, ptr $core.default_handler$
  %isDefault = icmp eq ptr %new, null
  %chosen = select i1 %isDefault, ptr %default, ptr %new
  call ptr $set_terminate$(ptr %chosen)
  ret ptr %old
})"},
    // The index of the first such byte, or else the limit.
    {"core.find", R"(define internal i64 @(ptr %bytes, i32 %wanted, i64 %limit) {
entry:
  %narrow = trunc i32 %wanted to i8
  br label %test
test:
  %index = phi i64 [ 0, %entry ], [ %next, %look ]
  %isOver = icmp eq i64 %index, %limit
  br i1 %isOver, label %done, label %look
look:
  %address = getelementptr i8, ptr %bytes, i64 %index
  %byte = load i8, ptr %address
  %next = add i64 %index, 1
  %isFound = icmp eq i8 %byte, %narrow
  br i1 %isFound, label %done, label %test
done:
  ret i64 %index
})"},
    // The library's own give only the sign of this difference.
    {"core.compare", R"(define internal i32 @(ptr %left, ptr %right, i64 %limit, i1 %stopsAtZero) {
entry:
  br label %test
test:
  %index = phi i64 [ 0, %entry ], [ %next, %look ]
  %isOver = icmp eq i64 %index, %limit
  br i1 %isOver, label %done, label %look
look:
  %atLeft = getelementptr i8, ptr %left, i64 %index
  %atRight = getelementptr i8, ptr %right, i64 %index
  %first = load i8, ptr %atLeft
  %second = load i8, ptr %atRight
  %wideFirst = zext i8 %first to i32
  %wideSecond = zext i8 %second to i32
  %difference = sub i32 %wideFirst, %wideSecond
  %next = add i64 %index, 1
  %differs = icmp ne i32 %difference, 0
  %isZero = icmp eq i8 %first, 0
  %isEnd = and i1 %isZero, %stopsAtZero
  %stops = or i1 %differs, %isEnd
  br i1 %stops, label %done, label %test
done:
  %result = phi i32 [ 0, %test ], [ %difference, %look ]
  ret i32 %result
})"},
};

} // namespace

llvm::GlobalValue* ModuleWriter::runtime(std::string_view purpose) {
  const Imported* row = std::ranges::find(imported, purpose, &Imported::purpose);
  assert(row != std::end(imported));
  std::string_view symbol = purpose;
  for (std::string_view each : std::span(row->symbols).first(core::indexOf(program.platform) + 1))
    symbol = each.empty() ? symbol : each;
  if (llvm::any_of(program.functions, [&](const core::Function& function) {
        return function.symbol == symbol && function.provider != core::Provider::Library;
      }))
    throw Refusal{fmt::format("a case's own '{}' beside the library's", symbol)};
  if (llvm::GlobalValue* known = module.getNamedValue(symbol))
    return known;
  auto [before, rest] = llvm::StringRef(row->text).split('@');
  std::string text = fmt::format("{}@\"{}\"", before.str(), symbol);
  for (bool isPurpose = false; !rest.empty(); isPurpose = !isPurpose) {
    std::tie(before, rest) = rest.split('$');
    text += isPurpose ? fmt::format("@\"{}\"", runtime(before)->getName().str()) : before.str();
  }
  if (llvm::SMDiagnostic error; llvm::parseAssemblyInto({text, purpose}, &module, nullptr, error))
    throw std::logic_error("the reference lowering's runtime is at fault: " +
                           error.getMessage().str());
  return module.getNamedValue(symbol);
}

} // namespace unwindle::reference
