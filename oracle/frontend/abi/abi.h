#pragma once

// All that the translation must know of a C++ ABI, beside the layouts that Clang gives.

#include "oracle/core/builder.h"
#include "oracle/frontend/ast.h"

namespace unwindle::frontend {

class FunctionBuilder;
class Module;

/// A pointer to a table that a constructor stores, in a complete object.
struct TableCell {
  uint32_t offset;
  Operand table;
};

/// Who makes an object, and so needs its tables.
enum class Maker : uint8_t {
  Case,
  Environment,
  /// The environment, of some derived class: each pure or inline virtual function is a stub.
  StandIn,
};

class Abi {
public:
  static std::unique_ptr<Abi> itanium(Module& module);
  static std::unique_ptr<Abi> microsoft(Module& module);
  virtual ~Abi() = default;

  /// The variant of a constructor or destructor that stands for this one.
  virtual GlobalDecl variantFor(GlobalDecl declaration) const = 0;
  virtual bool takesVtt(GlobalDecl declaration) const = 0;
  /// The object, and whatever else its constructor or destructor needs.
  virtual std::vector<Operand> objectArguments(FunctionBuilder& code, GlobalDecl callee,
                                               Operand object, bool isVirtual) = 0;
  /// In the constructor of a complete object, before its bases are built.
  virtual void beginCompleteObject(FunctionBuilder& code, const CXXRecordDecl* record) = 0;
  /// [class.cdtor]: while a constructor or destructor runs, its own class is the dynamic type.
  virtual void setTablePointers(FunctionBuilder& code, const CXXRecordDecl* record) = 0;
  virtual std::vector<TableCell> tableCellsOf(const CXXRecordDecl* record, Maker maker) = 0;
  /// Its place in the table. Leaves in `object` what the function takes as `this`.
  virtual int64_t slotOf(FunctionBuilder& code, Operand& object, GlobalDecl method) = 0;
  virtual Operand toVirtualBase(FunctionBuilder& code, Operand object, const CXXRecordDecl* derived,
                                const CXXRecordDecl* base) = 0;
  /// What type information says of a virtual base.
  virtual int64_t virtualBaseOffset(const CXXRecordDecl* derived,
                                    const CXXRecordDecl* base) const = 0;
  virtual uint32_t cookieSize(QualType element, bool wantsSize) const = 0;
  /// From the first element of the array.
  virtual int64_t offsetOfCount(uint32_t cookie) const = 0;
  virtual bool isReturnedInMemory(const CXXRecordDecl* record) const = 0;
  /// The name by which the runtime knows a type, or a class of this identifier.
  virtual std::string nameOf(QualType type) const = 0;
  virtual std::string nameOfClass(const std::string& identifier) const = 0;

  // An ABI need not have these. Each may refuse what is not modelled for it.
  virtual void describeMethod(GlobalDecl /*method*/, bool /*isSupplied*/,
                              core::Parameter& /*object*/, core::Parameter& /*result*/) const {}
  virtual void requireTypeInformation(core::Builder& /*out*/, Operand /*object*/,
                                      const CXXRecordDecl* /*record*/) const {}
  virtual void requireThrowable(QualType /*type*/) const {}
  virtual void requireModelled(const CXXDeleteExpr* /*node*/) const {}
  virtual void requireModelled(const CXXConstructExpr* /*node*/) const {}
};

} // namespace unwindle::frontend
