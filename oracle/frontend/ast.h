#pragma once

// Small questions about Clang's tree, and the way to give up on a construct.

#include "oracle/core/program.h"
#include "oracle/frontend/abi/traits.h"
#include "oracle/frontend/clang.h"

namespace unwindle::frontend {

using namespace clang;
using core::constant;
using core::Operand;
using core::Type;

/// Abandons the translation of one function.
struct Unsupported {
  std::string what;
  core::Location location = {};
};

[[noreturn]] inline void unsupported(std::string what) { throw Unsupported{std::move(what)}; }
[[noreturn]] void unsupported(const Stmt& construct);

/// Clang gives the body of a coroutine no place if that is a function-try-block.
const Stmt* writtenBodyOf(const FunctionDecl* definition);

class Ast {
public:
  explicit Ast(ASTContext& context) : context(context) {}

  bool isWasm() const { return context.getTargetInfo().getTriple().isWasm(); }
  uint32_t pointerSize() const { return sizeOf(context.VoidPtrTy); }
  /// `size_t` and `ptrdiff_t`. The translation's own counts and offsets always have 64 bits.
  Type sizeType() const { return scalarType(context.getSizeType()); }
  Type differenceType() const { return scalarType(context.getPointerDiffType()); }
  // Itanium ABI 2.5: what lies before the address point of a vtable.
  int64_t offsetToTop() const { return 2 * offsetToTypeInfo(); }
  int64_t offsetToTypeInfo() const { return -int64_t{pointerSize()}; }
  bool isC() const { return !context.getLangOpts().CPlusPlus; }
  /// Whether a C++ exception can pass through the case.
  bool hasExceptions() const {
    return isC() ? context.getLangOpts().Exceptions : context.getLangOpts().CXXExceptions;
  }

  /// Classes and arrays live in memory, and are handled by address.
  static bool isComposite(QualType type) { return type->isRecordType() || type->isArrayType(); }
  /// A reference is a pointer. A pointer to a data member is its offset plus one, and a pointer to
  /// a member function is a pointer to a function, so that zero bytes are null.
  Type scalarType(QualType type) const;
  uint32_t sizeOf(QualType type) const;
  /// Of all the dimensions of an array, and 1 for any other type.
  uint64_t elementsIn(QualType type) const;
  uint32_t alignmentOf(QualType type) const;
  static uint32_t supported(int64_t alignment);
  /// The bytes that belong to an object even if it is a base or a `[[no_unique_address]]` member.
  uint32_t dataSizeOf(QualType type) const;
  int64_t offsetOf(const FieldDecl* field) const;
  /// Of the anonymous struct or union that directly holds the member.
  int64_t offsetOfHolder(const IndirectFieldDecl* member) const;
  /// Of a direct non-virtual base, or of a virtual base in a complete object.
  int64_t offsetOfBase(const CXXRecordDecl* derived, const CXXRecordDecl* base,
                       bool isVirtual) const;
  QualType typeOf(const CXXRecordDecl* record) const { return context.getCanonicalTagType(record); }
  /// The class that a type is, or points to.
  static const CXXRecordDecl* classBehind(QualType type) {
    return (type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl();
  }
  /// The class of an object or of an array's elements, if its destructor does anything.
  const CXXRecordDecl* classToDestroy(QualType type) const;
  /// Whether the ABI passes and returns the class in registers, or as a plain copy.
  static bool isMovable(QualType type);
  bool isDestroyedByCallee(QualType type) const;

  bool isInLibrary(const Decl* declaration) const;
  core::Location locationOf(SourceLocation location) const;
  /// Compilers differ on which of its lines that is.
  bool isLineOfLongMacroCall(SourceLocation location) const;
  std::string nameOf(QualType type) const;
  std::string nameOf(const NamedDecl* declaration) const;
  /// The source of an expression if it is short, and its type if not.
  std::string describe(const Expr* expression) const;

  ASTContext& context;
  const AbiTraits& traits = context.getTargetInfo().getCXXABI().isMicrosoft() ? microsoftTraits
                            : isWasm()                                        ? wasmTraits
                                                                              : itaniumTraits;
};

/// The classes of a class's direct or virtual bases.
inline const CXXRecordDecl* classOf(const CXXBaseSpecifier& base) {
  return base.getType()->getAsCXXRecordDecl();
}

inline const CXXRecordDecl* parentOf(GlobalDecl member) {
  return cast<CXXMethodDecl>(member.getDecl())->getParent();
}

/// The array that a C parameter such as `int a[static 2]` must point to, or null.
QualType promisedArrayOf(const FunctionDecl* function, unsigned index);
/// Whether that, or a `nonnull` attribute, covers the parameter.
bool forbidsNull(const FunctionDecl* function, unsigned index);

/// Of a call that is not through an object.
const FunctionType* typeCalledBy(const CallExpr* call);

/// In C, the last tentative definition counts.
const VarDecl* definitionOfVariable(const VarDecl* variable);

/// Calls `visit` on the statement and all inside it, other than the bodies of lambdas.
void forEachNode(const Stmt* root, llvm::function_ref<void(const Stmt&)> visit);

} // namespace unwindle::frontend
