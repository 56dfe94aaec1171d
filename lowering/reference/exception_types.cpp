// What tells an exception's type at run time: the program's own type information in the Itanium
// ABI, and descriptors and tables of catchable types in Microsoft's.

#include "lowering/reference/module_writer.h"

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

llvm::Constant* ModuleWriter::typeInfo(TypeId type) {
  core::GlobalId information = program.types[type].typeInfo;
  if (!usesFunclets) {
    if (const core::Global& global = program.globals[information];
        global.provider != core::Provider::Library && global.relocations.size() < 2)
      throw Refusal{fmt::format("'{}' as an exception", program.types[type].name)};
    return addressOf(information);
  }
  std::string text = descriptorName(program, type);
  llvm::Constant* table = runtime("type_info");
  llvm::GlobalVariable* descriptor = globalNamed(module, "??_R0" + text.substr(1) + "@8");
  descriptor->replaceInitializer(
      llvm::ConstantStruct::getAnon({table, llvm::Constant::getNullValue(table->getType()),
                                     llvm::ConstantDataArray::getString(context, text)}));
  descriptor->setLinkage(llvm::Function::InternalLinkage);
  return descriptor;
}

unsigned ModuleWriter::qualifiersOf(TypeId type) const {
  llvm::StringRef symbol = program.globals[program.types[type].typeInfo].symbol;
  llvm::StringRef qualifiers = symbol.substr(4).split('.').first;
  return (qualifiers.contains('C') ? 1 : 0) | (qualifiers.contains('V') ? 2 : 0);
}

void ModuleWriter::noteCopier(TypeId type, core::FunctionId copier) {
  copiers[type] = addressOf(copier);
}

llvm::Constant* ModuleWriter::throwInfo(TypeId type, const core::Operand& destructor) {
  bool hasDestructor = destructor.kind == core::Operand::Kind::Function;
  if (!hasDestructor && destructor != core::constant(0))
    throw Refusal{"a throw whose destructor is not a constant, with funclets,"};
  std::string name =
      fmt::format("throw.{}.{}", core::indexOf(type), destructor.id + (hasDestructor ? 1 : 0));
  thrown[name] = {type, hasDestructor ? addressOf(destructor) : nullptr};
  return globalNamed(module, name);
}

// They come last, since any handler may add a copier.
void ModuleWriter::defineThrowInfos() {
  using llvm::Constant;
  using llvm::ConstantExpr;
  llvm::IRBuilder<> constants(context);
  auto number = [&](int64_t value) -> Constant* { return constants.getInt32(value); };
  auto relative = [&](Constant* symbol) {
    auto address = [&](Constant* each) {
      return ConstantExpr::getPtrToInt(each, constants.getInt64Ty());
    };
    return symbol ? ConstantExpr::getTrunc(
                        ConstantExpr::getSub(address(symbol), address(runtime("__ImageBase"))),
                        constants.getInt32Ty())
                  : number(0);
  };
  auto define = [&](const std::string& name, llvm::ArrayRef<Constant*> words) {
    llvm::GlobalVariable* table = globalNamed(module, name);
    table->replaceInitializer(llvm::ConstantArray::get(
        llvm::ArrayType::get(constants.getInt32Ty(), words.size()), words));
    table->setLinkage(llvm::Function::InternalLinkage);
    table->setConstant(true);
    table->setAlignment(llvm::Align(4));
    return relative(table);
  };
  for (const auto& [name, details] : thrown) {
    const auto& [id, destructor] = details;
    // The first is the type itself, whether or not a handler names it.
    std::vector<core::Match> matches{{id}};
    llvm::append_range(matches, program.types[id].matches);
    std::vector<Constant*> list{number(matches.size())};
    for (const core::Match& match : matches) {
      const core::ExceptionType& as = program.types[match.handler];
      bool isScalar = !descriptorName(program, match.handler).starts_with(".?A");
      // Flags, the descriptor, the offset of the base, no virtual base, the size, and the copier.
      list.push_back(define(
          fmt::format("{}.as.{}", name, list.size() - 1),
          {number(isScalar), relative(typeInfo(match.handler)), number(match.offset), number(-1),
           number(0), number(program.shapes[as.shape].size), relative(copiers[match.handler])}));
    }
    define(name, {number(qualifiersOf(id)), relative(destructor), number(0),
                  define(name + ".types", list)});
  }
}

} // namespace unwindle::reference
