// Type information as the Itanium ABI lays it out, so that the environment can throw without the
// help of the compiler under test.

#include "oracle/frontend/layout.h"
#include "oracle/frontend/module.h"

namespace unwindle::frontend {

using core::GlobalId;
using core::Provider;

namespace {

/// The library has the information of these, and of pointers to them.
bool isFundamental(QualType type) {
  if (type->isPointerType() && !type->getPointeeType().isVolatileQualified())
    type = type->getPointeeType();
  return type->isBuiltinType();
}

// Either flag only makes the library's search more thorough.
constexpr uint32_t repeatedOrDiamond = 3;

} // namespace

GlobalId Module::addTypeInfo(const std::string& mangled, Provider provider) {
  GlobalId id = addGlobal("_ZTI" + mangled, 2 * pointerSize());
  GlobalId name = addGlobal("_ZTS" + mangled, mangled.size() + 2);
  for (GlobalId each : {id, name}) {
    program.globals[each].readOnly = true;
    program.globals[each].provider = traits.matchesTypesByName ? Provider::Nobody : provider;
  }
  program.globals[name].bytes = mangled;
  program.globals[id].relocations = {{pointerSize(), name}};
  return id;
}

/// Makes `id` an object of the ABI's class `kind`, with `members` after those of `std::type_info`.
void Module::setTypeInfo(GlobalId id, llvm::StringRef kind, Image members, uint32_t size) {
  std::string symbol = fmt::format("_ZTVN10__cxxabiv1{}{}E", kind.size(), kind.str());
  if (!globalsBySymbol.contains(symbol)) {
    core::Global& table = program.globals[addGlobal(symbol, 3 * pointerSize())];
    table.provider = Provider::Library;
    table.readOnly = true;
  }
  members.put(0, Type::Ptr, {globalsBySymbol[symbol], static_cast<core::Value>(-offsetToTop())});
  llvm::append_range(members.relocations, program.globals[id].relocations);
  setContents(id, std::move(members));
  program.globals[id].size = size;
}

/// Each base comes with its offset, shifted left by 8, and its flags.
void Module::describeClass(GlobalId id, llvm::ArrayRef<std::pair<GlobalId, int64_t>> bases) {
  uint32_t word = pointerSize();
  // The extra bytes give the model of dynamic_cast a count of zero bases to read.
  if (bases.empty())
    return setTypeInfo(id, "__class_type_info", {}, (2 * word) + 8);
  Image members;
  members.put(2 * word, Type::U32, constant(repeatedOrDiamond));
  members.put((2 * word) + 4, Type::U32, constant(bases.size()));
  uint32_t offset = (2 * word) + 8;
  for (const auto& [base, offsetAndFlags] : bases) {
    members.put(offset, Type::Ptr, base);
    members.put(offset + word, differenceType(), constant(offsetAndFlags));
    offset += 2 * word;
  }
  setTypeInfo(id, "__vmi_class_type_info", std::move(members), offset);
}

GlobalId Module::typeInfo(QualType type) {
  type = type.getCanonicalType().getUnqualifiedType();
  std::string mangled = abi->nameOf(type);
  if (auto known = globalsBySymbol.find("_ZTI" + mangled); known != globalsBySymbol.end())
    return known->second;
  if (isFundamental(type))
    return addTypeInfo(mangled, Provider::Library);

  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  bool isComplete = !record || record->hasDefinition();
  Provider provider =
      isExternallyVisible(type->getLinkage()) ? Provider::Environment : Provider::Nobody;
  GlobalId id = addTypeInfo(mangled, record && isComplete ? tableProvider(record) : provider);
  // For requireFixedSpelling.
  if (!isNameable(type) || (traits.matchesTypesByName && provider == Provider::Nobody))
    program.globals[GlobalId{program.globals[id].relocations[0].target.id}].bytes += {'\0', 1};
  if (record) {
    std::vector<std::pair<GlobalId, int64_t>> bases;
    for (const CXXBaseSpecifier& base :
         isComplete ? record->bases() : CXXRecordDecl::base_class_const_range(nullptr, nullptr)) {
      int64_t offset = base.isVirtual() ? abi->virtualBaseOffset(record, classOf(base))
                                        : offsetOfBase(record, classOf(base), false);
      int64_t flags = (base.isVirtual() ? 1 : 0) | (base.getAccessSpecifier() == AS_public ? 2 : 0);
      bases.emplace_back(typeInfo(base.getType()), (offset * 256) | flags);
    }
    describeClass(id, bases);
  } else if (type->isPointerType() && !type->isFunctionPointerType()) {
    QualType pointee = type->getPointeeType();
    Image members;
    members.put(
        2 * pointerSize(), Type::U32,
        constant((pointee.isConstQualified() ? 1 : 0) | (pointee.isVolatileQualified() ? 2 : 0)));
    members.put(3 * pointerSize(), Type::Ptr, typeInfo(pointee));
    setTypeInfo(id, "__pointer_type_info", std::move(members), 4 * pointerSize());
  } else if (type->isEnumeralType()) {
    setTypeInfo(id, "__enum_type_info", {}, 2 * pointerSize());
  } else {
    program.globals[id].provider = Provider::Nobody;
  }
  return id;
}

} // namespace unwindle::frontend
