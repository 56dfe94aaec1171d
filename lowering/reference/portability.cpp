// Core text may leave out what only a native run needs: its platform, and type information.

#include "lowering/reference/reference.h"
#include "oracle/core/spelling.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <dlfcn.h>

namespace unwindle::reference {

using core::ExceptionType;
using core::GlobalId;
using core::Match;
using core::Program;
using core::Provider;
using core::TypeId;

namespace {

/// An ABI knows only of classes and their bases, so whatever takes a base takes what derives from
/// it.
void requireClassHierarchy(const Program& program, TypeId id) {
  const ExceptionType& type = program.types[id];
  bool isHierarchy = llvm::is_contained(type.matches, Match{id}) &&
                     llvm::all_of(type.matches, [&](const Match& base) {
                       const std::vector<Match>& further = program.types[base.handler].matches;
                       return base.virtualOffset == 0 && llvm::all_of(further, [&](Match next) {
                                bool isCycle = next.handler == id && base.handler != id;
                                next.offset += base.offset;
                                return !isCycle && llvm::is_contained(type.matches, next);
                              });
                     });
  if (type.isPointer || !isHierarchy)
    throw InputError(fmt::format("the type '{}' needs 'info' to be run: it is a pointer, or its "
                                 "handlers are not its own and those of a class's bases",
                                 type.name));
}

GlobalId libraryTable(Program& program, const std::string& symbol) {
  for (GlobalId id : program.globals.ids())
    if (program.globals[id].symbol == symbol)
      return id;
  return program.globals.add({symbol, symbol, Provider::Library, 24, 8, true});
}

// Itanium ABI 2.9.5. A base that is listed twice is at one address, and so is not ambiguous.
void describeForItanium(Program& program, TypeId id) {
  const ExceptionType& type = program.types[id];
  std::string text = "_ZTS" + type.mangledName;
  auto size = static_cast<uint32_t>(type.mangledName.size() + 1);
  GlobalId name =
      program.globals.add({text, text, Provider::Environment, size, 1, true, type.mangledName});
  GlobalId table = libraryTable(program, "_ZTVN10__cxxabiv121__vmi_class_type_infoE");
  core::Global& information = program.globals[type.typeInfo];
  information.relocations = {{0, {table, 16}}, {8, name}};
  constexpr uint64_t repeatedOrDiamond = 3;
  constexpr uint64_t isPublic = 2;
  std::vector<uint64_t> words{0, 0, ((type.matches.size() - 1) << 32) | repeatedOrDiamond};
  for (const Match& base : type.matches)
    if (base.handler != id) {
      information.relocations.push_back(
          {static_cast<uint32_t>(8 * words.size()), program.types[base.handler].typeInfo});
      llvm::append_values(words, 0, (base.offset * 256) | isPublic);
    }
  information.size = 8 * words.size();
  information.bytes.assign(reinterpret_cast<const char*>(words.data()), information.size);
}

void describeType(Program& program, TypeId id) {
  requireClassHierarchy(program, id);
  bool isMicrosoft = hasMicrosoftAbi(program.platform);
  std::string identifier = fmt::format("core_type_{}", core::indexOf(id));
  ExceptionType& type = program.types[id];
  type.mangledName = isMicrosoft ? fmt::format(".?AU{}@@", identifier)
                                 : fmt::format("{}{}", identifier.size(), identifier);
  if (isMicrosoft)
    program.globals[type.typeInfo].symbol = "_ZTI" + type.mangledName;
  else
    describeForItanium(program, id);
}

/// A symbol of the C library would take the place of one that the native runtime may need.
void avoidLibrarySymbol(std::string& symbol, Provider provider) {
  static void* const library = dlopen("libc.so.6", RTLD_LAZY);
  if (symbol.starts_with("llvm.") || symbol.starts_with("unwindle") ||
      (provider != Provider::Library && dlsym(library, symbol.c_str()) != nullptr))
    symbol.insert(0, "case.");
}

} // namespace

Program forPlatform(Program program, core::Platform platform) {
  auto isDescribed = [&](const ExceptionType& type) {
    return type.code || program.globals[type.typeInfo].symbol.starts_with("_ZTI");
  };
  if (program.platform != platform &&
      (program.platform != core::Platform::Linux || isWebAssembly(platform) ||
       llvm::any_of(program.types,
                    [&](const auto& type) { return !type.code && isDescribed(type); })))
    throw InputError(fmt::format("its platform is {}, and not {}", core::spell(program.platform),
                                 core::spell(platform)));
  program.platform = platform;
  for (TypeId id : program.types.ids()) {
    if (program.types[id].code && !hasMicrosoftAbi(platform))
      throw InputError("only the MSVC target has structured exceptions");
    if (!isDescribed(program.types[id]))
      describeType(program, id);
  }
  for (core::Function& function : program.functions)
    avoidLibrarySymbol(function.symbol, function.provider);
  for (core::Global& global : program.globals)
    avoidLibrarySymbol(global.symbol, global.provider);
  for (const core::Entry& entry : program.entries)
    if (entry.isMain)
      program.functions[entry.function].symbol = "main";
  return program;
}

} // namespace unwindle::reference
