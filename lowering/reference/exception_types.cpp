// What tells an exception's type at run time: the program's own type information in the Itanium
// ABI, and descriptors and tables of catchable types in Microsoft's.

#include "lowering/reference/module_writer.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::reference {

using core::TypeId;

namespace {

/// Microsoft's runtime compares types by this name alone.
std::string descriptorName(const core::Program& program, TypeId id) {
  const core::ExceptionType& type = program.types[id];
  // A type with no linkage has no name that compilers agree on, but its information has a symbol.
  llvm::StringRef name = type.mangledName.empty()
                             ? llvm::StringRef(program.globals[type.typeInfo].symbol).substr(4)
                             : type.mangledName;
  return name.ltrim("CV").str();
}

} // namespace

std::string ModuleWriter::typeInfo(TypeId type) {
  core::GlobalId information = program.types[type].typeInfo;
  if (!usesFunclets) {
    if (const core::Global& global = program.globals[information];
        global.provider != core::Provider::Library && global.relocations.size() < 2)
      throw Refusal{fmt::format("'{}' as an exception", program.types[type].name)};
    return addressOf(information);
  }
  std::string text = descriptorName(program, type);
  std::string name = globalName("??_R0" + text.substr(1) + "@8");
  std::string table = runtime("type_info");
  definitions[name] = fmt::format(
      "{0} = internal global {{ ptr, ptr, [{1} x i8] }} {{ ptr {2}, ptr null, [{1} x i8] {3} }}",
      name, text.size() + 1, table, bytesText(text + '\0'));
  return name;
}

unsigned ModuleWriter::qualifiersOf(TypeId type) const {
  llvm::StringRef symbol = program.globals[program.types[type].typeInfo].symbol;
  llvm::StringRef qualifiers = symbol.substr(4).split('.').first;
  return (qualifiers.contains('C') ? 1 : 0) | (qualifiers.contains('V') ? 2 : 0);
}

void ModuleWriter::noteCopier(TypeId type, core::FunctionId copier) {
  copiers[type] = addressOf(copier);
}

std::string ModuleWriter::throwInfo(TypeId type, const core::Operand& destructor) {
  bool hasDestructor = destructor.kind == core::Operand::Kind::Function;
  if (!hasDestructor && destructor != core::constant(0))
    throw Refusal{"a throw whose destructor is not a constant, with funclets,"};
  std::string name =
      fmt::format("@throw.{}.{}", core::indexOf(type), destructor.id + (hasDestructor ? 1 : 0));
  thrown[name] = {type, hasDestructor ? addressOf(destructor) : ""};
  return name;
}

// They come last, since any handler may add a copier.
void ModuleWriter::defineThrowInfos() {
  auto relative = [&](const std::string& symbol) {
    return symbol.empty() ? "i32 0"
                          : fmt::format("i32 trunc (i64 sub (i64 ptrtoint (ptr {} to i64), i64 "
                                        "ptrtoint (ptr {} to i64)) to i32)",
                                        symbol, runtime("__ImageBase"));
  };
  auto define = [&](const std::string& name, const std::string& contents) {
    definitions[name] = fmt::format("{} = internal constant {}, align 4", name, contents);
    return relative(name);
  };
  for (const auto& [name, details] : thrown) {
    const auto& [id, destructor] = details;
    // The first is the type itself, whether or not a handler names it.
    std::vector<core::Match> matches{{id}};
    llvm::append_range(matches, program.types[id].matches);
    std::vector<std::string> catchables;
    for (const core::Match& match : matches) {
      const core::ExceptionType& as = program.types[match.handler];
      bool isScalar = !descriptorName(program, match.handler).starts_with(".?A");
      // Flags, the descriptor, the offset of the base, no virtual base, the size, and the copier.
      catchables.push_back(
          define(fmt::format("{}.as.{}", name, catchables.size()),
                 fmt::format("[7 x i32] [i32 {:d}, {}, i32 {}, i32 -1, i32 0, i32 {}, {}]",
                             isScalar, relative(typeInfo(match.handler)), match.offset,
                             program.shapes[as.shape].size, relative(copiers[match.handler]))));
    }
    std::string list = define(name + ".types",
                              fmt::format("{{ i32, [{0} x i32] }} {{ i32 {0}, [{0} x i32] [{1}] }}",
                                          catchables.size(), llvm::join(catchables, ", ")));
    define(name, fmt::format("[4 x i32] [i32 {}, {}, i32 0, {}]", qualifiersOf(id),
                             relative(destructor), list));
  }
}

} // namespace unwindle::reference
