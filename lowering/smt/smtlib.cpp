#include "lowering/smt/smtlib.h"

#include <fmt/format.h>

#include <set>

namespace unwindle::smt {

namespace {

std::string_view nameOf(Op op) {
  switch (op) {
  case Op::Add: return "bvadd";
  case Op::Multiply: return "bvmul";
  case Op::And: return "bvand";
  case Op::Or: return "bvor";
  case Op::Xor: return "bvxor";
  case Op::Equal: return "=";
  case Op::Subtract: return "bvsub";
  case Op::UnsignedDivide: return "bvudiv";
  case Op::SignedDivide: return "bvsdiv";
  case Op::UnsignedRemainder: return "bvurem";
  case Op::SignedRemainder: return "bvsrem";
  case Op::ShiftLeft: return "bvshl";
  case Op::LogicalShift: return "bvlshr";
  case Op::ArithmeticShift: return "bvashr";
  case Op::UnsignedLess: return "bvult";
  case Op::SignedLess: return "bvslt";
  default: return "concat";
  }
}

class Writer {
public:
  Writer(const Terms& terms, llvm::SmallVectorImpl<Term>& variables)
      : terms(terms), variables(variables) {}

  /// Binds the term to a name, unless it is a constant.
  std::string write(Term term) {
    const Node& node = terms[term];
    if (node.op == Op::Constant || node.op == Op::Address)
      return fmt::format("(_ bv{} {})", node.value, node.width);
    if (auto known = names.find(term); known != names.end())
      return known->second;
    std::string name;
    if (node.operands[0] == Term::None) {
      name = fmt::format("v{}", variables.size());
      variables.push_back(term);
      declarations += fmt::format("(declare-const {} (_ BitVec {}))\n", name, node.width);
    } else {
      std::string body = expression(node);
      name = fmt::format("t{}", bindingCount++);
      bindings += fmt::format("\n (let (({} {}))", name, body);
    }
    return names[term] = name;
  }

  std::string finish(const std::string& claims) const {
    return fmt::format("{}(assert{}\n (and true{}){})\n", declarations, bindings, claims,
                       std::string(bindingCount, ')'));
  }

private:
  std::string expression(const Node& node) {
    std::string first = write(node.operands[0]);
    std::string second = node.operands[1] == Term::None ? "" : write(node.operands[1]);
    unsigned from = terms.widthOf(node.operands[0]);
    switch (node.op) {
    case Op::ZeroExtend: return fmt::format("((_ zero_extend {}) {})", node.width - from, first);
    case Op::SignExtend: return fmt::format("((_ sign_extend {}) {})", node.width - from, first);
    case Op::Extract:
      return fmt::format("((_ extract {} {}) {})", node.value + node.width - 1, node.value, first);
    case Op::Equal:
    case Op::UnsignedLess:
    case Op::SignedLess:
      return fmt::format("(ite ({} {} {}) #b1 #b0)", nameOf(node.op), first, second);
    case Op::SignedOverflow:
    case Op::UnsignedOverflow: {
      auto op = static_cast<Op>(node.value);
      std::string widen =
          fmt::format("(_ {}_extend {})", node.op == Op::SignedOverflow ? "sign" : "zero",
                      op == Op::Multiply ? from : 1);
      return fmt::format("(ite (= ({0} ({1} {2}) ({1} {3})) ({1} ({0} {2} {3}))) #b0 #b1)",
                         nameOf(op), widen, first, second);
    }
    case Op::Float: {
      std::string function = fmt::format("float{}.{}.{}", node.value, from, node.width);
      if (functions.insert(function).second)
        declarations +=
            fmt::format("(declare-fun {0} ((_ BitVec {1}) (_ BitVec {1})) (_ BitVec {2}))\n",
                        function, from, node.width);
      return fmt::format("({} {} {})", function, first, second);
    }
    case Op::Select:
      return fmt::format("(ite (= {} #b1) {} {})", first, second, write(node.operands[2]));
    default: return fmt::format("({} {} {})", nameOf(node.op), first, second);
    }
  }

  const Terms& terms;
  llvm::SmallVectorImpl<Term>& variables;
  llvm::DenseMap<Term, std::string> names;
  std::set<std::string> functions;
  std::string declarations;
  std::string bindings;
  size_t bindingCount = 0;
};

} // namespace

std::string toSmtLib(const Terms& terms, llvm::ArrayRef<Term> conditions,
                     llvm::SmallVectorImpl<Term>& variables) {
  Writer writer(terms, variables);
  std::string claims;
  for (Term condition : conditions)
    claims += fmt::format(" (= {} #b1)", writer.write(condition));
  return writer.finish(claims);
}

} // namespace unwindle::smt
