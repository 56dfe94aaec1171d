#pragma once

// The translation of a whole file. Clang supplies names, types, layout, overloads and template
// instances. It does not supply lifetimes: its marks for those are among the things under test.

#include "oracle/case.h"
#include "oracle/frontend/abi/abi.h"
#include "oracle/frontend/assumed.h"
#include "oracle/frontend/uses.h"

namespace clang {
class Sema;
}

namespace unwindle::frontend {

class FunctionTranslator;

/// The bytes of a constant object.
struct Image {
  std::string bytes;
  std::vector<core::Relocation> relocations;

  void put(uint32_t offset, Type type, Operand value);
};

/// One of the replaceable global allocation or deallocation functions.
struct HeapForm {
  bool deletes = false;
  bool isArray = false;
  bool sized = false;
  bool aligned = false;
  bool nothrow = false;
  auto operator<=>(const HeapForm&) const = default;
};

class Module : public Ast {
public:
  Module(Sema& sema, const Profile& profile);
  Case translate(std::vector<Assumed> given);

  // module.cpp
  /// Declares the function. Its body is translated later.
  core::FunctionId function(GlobalDecl declaration);
  /// Adds a function that the source does not have, and writes its body later.
  core::FunctionId synthesize(const std::string& symbol, const std::vector<Type>& parameters,
                              std::optional<Type> result,
                              std::function<void(FunctionTranslator&)> body);
  /// A hidden pointer for a class result, `this`, the VTT, and then the declared parameters.
  std::vector<Type> parametersOf(GlobalDecl declaration) const;
  std::optional<Type> resultOf(QualType returned) const;

  bool mayThrow(const FunctionDecl* function) const;
  /// Whether an exception that it must not throw leads to `std::unexpected`.
  bool isCheckedDynamically(const FunctionDecl* function) const;
  bool isClosed() const { return entryFunctions.size() == 1 && entryFunctions[0]->isMain(); }
  std::string mangle(GlobalDecl declaration) const;
  /// The holes in an object, unless the case has no way to look at any.
  std::vector<std::pair<uint32_t, uint32_t>> visiblePaddingOf(QualType type);

  // sema.cpp
  /// Instantiates it if need be. Null if it has no definition.
  const FunctionDecl* definitionOf(const FunctionDecl* function) const;
  const FunctionProtoType* prototypeOf(const FunctionDecl* function) const;
  const FunctionProtoType* prototypeOf(QualType function,
                                       llvm::ArrayRef<ParmVarDecl*> parameters = {}) const;
  const CXXDestructorDecl* destructorOf(const CXXRecordDecl* record) const;
  const FunctionDecl* deallocatorOf(const CXXDestructorDecl* destructor) const;
  CXXParenListInitExpr* withConversions(const CXXParenListInitExpr* given) const;
  bool isComplete(QualType type) const;
  bool convertsByQualification(QualType from, QualType to) const;

  // globals.cpp
  core::GlobalId variable(const VarDecl* declaration);
  core::GlobalId addGlobal(std::string symbol, uint32_t size, bool isPrivate = false);
  /// One global for each key, made by the first call.
  core::GlobalId privateGlobal(const void* key, llvm::StringRef purpose, uint32_t size);
  core::GlobalId stringLiteral(const StringLiteral* literal);
  /// What stands for the address of a label.
  core::GlobalId labelAddress(const LabelDecl* label) { return privateGlobal(label, "label", 1); }
  bool needsRuntimeStart(const VarDecl* variable) const;
  core::FunctionId threadStart();
  /// Tells of a variable that comes from a template, and so is in no scope's list.
  void addInstantiatedVariable(const VarDecl* variable);

  // function_names.cpp
  core::GlobalId functionName(const PredefinedExpr* name, const FunctionDecl* function);

  // constants.cpp
  Operand scalarConstant(QualType type, const APValue& value);
  core::GlobalId constantObject(QualType type, const APValue& value);
  /// The value that [basic.start.static] or [expr.const] requires, if there is one.
  static const APValue* constantValueOf(const VarDecl* variable);
  Operand memberPointer(const ValueDecl* member);
  void setContents(core::GlobalId id, Image image);

  // overriders.cpp
  core::Provider tableProvider(const CXXRecordDecl* record) const;
  bool needsOverrider(GlobalDecl target) const;
  core::FunctionId overrider(GlobalDecl target);

  // type_info.cpp, thrown_types.cpp
  core::GlobalId typeInfo(QualType type);
  core::TypeId thrownType(QualType type);
  core::TypeId handlerType(QualType type);
  /// A handler type that takes exactly what no handler for one of these would.
  core::TypeId typeOutside(llvm::ArrayRef<QualType> allowed);
  /// Tells that a handler copies the exception with this constructor.
  void noteCatchCopy(QualType type, const CXXConstructorDecl* constructor);
  /// Tells that something takes structured exceptions, and tests for this code if one is given.
  void noteStructured(std::optional<uint32_t> code = {});

  // library.cpp
  /// A function of oracle/library that the language itself needs.
  /// None if the case has not included the header that it needs.
  std::optional<core::FunctionId> model(llvm::StringRef name);
  bool isLibraryFunction(const FunctionDecl* function) const;
  static std::string libraryName(const NamedDecl* declaration);
  static std::optional<core::Primitive> primitiveFor(const FunctionDecl* function);
  std::optional<HeapForm> heapFormOf(const FunctionDecl* function) const;
  /// The case's own definition that a call of this form comes down to, if any.
  const FunctionDecl* replacementFor(HeapForm form) const;
  bool replacesHeap() const { return !heapReplacements.empty(); }

  // interface.cpp
  /// Tells what the undefined functions among these are given by a coroutine.
  void noteCoroutine(const FunctionDecl* allocator, const FunctionDecl* deallocator,
                     const FunctionDecl* returnObjectGetter, uint32_t promiseOffset);

  const Profile& profile;
  const std::unique_ptr<MangleContext> mangler;
  const std::unique_ptr<Abi> abi;
  llvm::StringMap<core::GlobalId> globalsBySymbol;
  core::Program program;

private:
  using Declaration = std::pair<const Decl*, int>;
  /// `Supplied` is an object of some class derived from it, as far as the case can know.
  enum class View : uint8_t { Complete, AsBase, Supplied };
  enum class Direction : uint8_t { ToEnvironment, FromEnvironment };

  // module.cpp
  void collect(const DeclContext* scope);
  void collect(const FunctionDecl* function);
  core::FunctionId declare(std::string symbol, core::Provider provider,
                           const std::vector<Type>& parameters, std::optional<Type> result);
  void defineLater(core::FunctionId id, std::function<void(FunctionTranslator&)> body);
  void define(core::FunctionId id, GlobalDecl declaration);
  void finishPending();
  Uses usesOf(const core::Entry& entry) const;
  std::vector<Assumption> assumptionsOfEntries();

  // globals.cpp
  void defineVariable(core::GlobalId id, const VarDecl* declaration);
  bool mayStartStatically(const VarDecl* variable) const;
  bool isSureToAct(const Expr* expression, unsigned depth) const;
  core::FunctionId starter(const VarDecl* variable);
  void startInOrder(FunctionTranslator& translator, bool threadLocals);
  void addStartup();
  void strengthenEnvironment();

  // constants.cpp
  void write(Image& image, uint32_t offset, QualType type, const APValue& value);
  void writeClass(Image& image, uint32_t offset, const RecordDecl* record, const APValue& value);
  Operand constantAddress(const APValue& value);

  // shapes.cpp
  core::ShapeId shapeOf(QualType type, View view = View::Complete);
  void addCells(std::vector<core::Cell>& cells, uint32_t offset, QualType type, core::Fill numbers);
  void addClassCells(std::vector<core::Cell>& cells, uint32_t offset, const CXXRecordDecl* record,
                     View view, core::Fill numbers);
  void addFieldCells(std::vector<core::Cell>& cells, uint32_t offset, const RecordDecl* record,
                     core::Fill numbers);
  static uint64_t validBitsOf(QualType type);

  // interface.cpp
  core::Parameter parameterFor(QualType type, Direction direction);
  core::Signature signatureOf(GlobalDecl declaration, Direction ofArguments);
  core::Signature signatureOf(const FunctionProtoType* prototype, Direction ofArguments);
  core::CalleeId callee(const void* identity, std::string name, const std::string& detail = "");
  core::Stub stubFor(GlobalDecl declaration);
  void defineStub(core::FunctionId id, GlobalDecl declaration);
  void defineDeletingStub(core::FunctionId id, core::FunctionId complete);
  void addOlderName(core::FunctionId id, GlobalDecl declaration);
  core::ShapeId shapeOfValidPointer(const std::string& symbol, const std::string& name,
                                    QualType type);
  void defineUndefinedVariable(core::GlobalId id, QualType type, View view = View::Complete);
  Operand environmentText();
  core::FunctionId inventFunction(const std::string& identity, const std::string& name,
                                  QualType type);
  Operand inventPointee(const std::string& symbol, const std::string& name, QualType pointee);
  void addEntry(const FunctionDecl* function, Case& result);
  void addDriver();

  // type_info.cpp, thrown_types.cpp
  core::GlobalId addTypeInfo(const std::string& mangled, core::Provider provider);
  void describeClass(core::GlobalId id, llvm::ArrayRef<std::pair<core::GlobalId, int64_t>> bases);
  void setTypeInfo(core::GlobalId id, llvm::StringRef kind, Image members, uint32_t size);
  core::TypeId inventType(const std::string& name, std::optional<core::TypeId> base);
  void addEnvironmentTypes();
  void addStructuredTypes();
  void matchHandlers();
  std::optional<core::Match> match(QualType thrown, QualType handler) const;

  // library.cpp
  DeclContext::lookup_result modelsNamed(llvm::StringRef name) const;
  const NamedDecl* modelOf(const NamedDecl* declaration) const;
  void defineLibraryFunction(core::FunctionId id, const FunctionDecl* function);

  Sema& sema;
  std::deque<std::function<void()>> pending;

  std::vector<const FunctionDecl*> entryFunctions;
  std::vector<const VarDecl*> globalVariables;
  llvm::SetVector<const VarDecl*> instantiatedVariables;
  std::vector<const CXXRecordDecl*> classes;
  bool addsToStd = false;
  /// What makes every entry unsupported.
  std::optional<Unsupported> startupStopReason;
  std::vector<Assumed> assumed;
  std::vector<const FunctionDecl*> libraryInstances;
  std::optional<bool> readsPadding;
  std::map<HeapForm, const FunctionDecl*> heapReplacements;

  std::map<Declaration, core::FunctionId> functionsByDeclaration;
  llvm::StringMap<core::FunctionId> functionsBySymbol;
  std::map<std::pair<const void*, std::string>, core::GlobalId> globalsByKey;
  std::map<std::pair<const void*, View>, core::ShapeId> shapes;
  std::map<std::pair<const void*, std::string>, core::CalleeId> callees;
  /// Null for a type that the environment invents.
  core::Table<core::TypeId, QualType> exceptionTypes;
  std::vector<core::TypeId> handlerTypes;
  std::map<core::TypeId, core::TypeId> inventedBases;
  std::map<std::vector<core::TypeId>, core::TypeId> complements;
  /// Handler types whose copy constructor the environment has no way to call.
  std::vector<core::TypeId> uncopyableTypes;
  std::optional<std::set<uint32_t>> testedCodes;
};

} // namespace unwindle::frontend
