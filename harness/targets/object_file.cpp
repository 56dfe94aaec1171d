#include "harness/targets/object_file.h"

#include "lowering/system/files.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/Binary.h>
#include <llvm/Object/SymbolicFile.h>

namespace unwindle::targets {

using llvm::object::BasicSymbolRef;

namespace {

bool copyObject(const std::string& from, const std::string& to,
                const llvm::objcopy::ConfigManager& settings) {
  auto binary = llvm::expectedToOptional(llvm::object::createBinary(from));
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (!binary || llvm::errorToBool(
                     llvm::objcopy::executeObjcopyOnBinary(settings, *binary->getBinary(), stream)))
    return false;
  system::writeFile(to, bytes);
  return true;
}

} // namespace

Symbols symbolsOf(const std::string& objectPath) {
  llvm::LLVMContext forBitcode;
  auto binary = llvm::expectedToOptional(llvm::object::createBinary(objectPath, &forBitcode));
  const auto* file =
      binary ? llvm::dyn_cast<llvm::object::SymbolicFile>(binary->getBinary()) : nullptr;
  Symbols symbols;
  if (!file)
    return symbols;
  for (const BasicSymbolRef& symbol : file->symbols()) {
    uint32_t flags = llvm::expectedToOptional(symbol.getFlags()).value_or(0);
    std::string name;
    llvm::raw_string_ostream stream(name);
    llvm::consumeError(symbol.printName(stream));
    if ((flags & BasicSymbolRef::SF_Undefined) != 0)
      symbols.undefined.insert(std::move(name));
    else if ((flags & BasicSymbolRef::SF_Global) != 0)
      symbols.defined.insert(std::move(name));
  }
  return symbols;
}

bool renameSymbols(const std::string& from, const std::string& to,
                   const std::map<std::string, std::string>& names) {
  llvm::objcopy::ConfigManager settings;
  for (const auto& [old, name] : names)
    settings.Common.SymbolsToRename[old] = name;
  return copyObject(from, to, settings);
}

bool dropInitializers(const std::string& objectPath) {
  llvm::objcopy::ConfigManager settings;
  for (const char* section : {".init_array*", ".ctors*", ".CRT$XC*"})
    llvm::cantFail(settings.Common.ToRemove.addMatcher(llvm::objcopy::NameOrPattern::create(
        section, llvm::objcopy::MatchStyle::Wildcard, [](llvm::Error error) { return error; })));
  return copyObject(objectPath, objectPath, settings);
}

} // namespace unwindle::targets
