#pragma once

// Expressions, by type and value category. Each is returned as a postfix or unary expression, or in
// parentheses. None writes to a variable, so no two of them can race.

#include "generators/production.h"

#include <optional>

namespace unwindle::generators {

/// What is asked of an expression.
struct Site {
  unsigned size = 0;           ///< Roughly how many operators and calls it may nest.
  const Class* type = nullptr; ///< The class, where one is asked for.
  /// In a throw operand or mem-initialiser, it is disputed what follows if the destructor of a
  /// temporary throws.
  bool quietTemporaries = false;
  bool interleaved = false; ///< Inside an operand of a built-in operator whose other has calls.

  /// The site of one of `count` operands.
  Site operand(unsigned count = 1) const {
    Site site = *this;
    site.size = size == 0 ? 0 : (size + count - 2) / count;
    return site;
  }

  Site of(const Class& wanted) const {
    Site site = *this;
    site.type = &wanted;
    return site;
  }
};

using Expression = std::optional<std::string>;
using ExpressionProduction = Production<Expression, Site>;
using ExpressionMaker = std::string (*)(Body&, Site);

/// The site of a full-expression, of random size.
Site fullExpression(Body& body);

/// Of type `unsigned`, so that nothing overflows.
std::string number(Body& body, Site site);
std::string condition(Body& body, Site site);
/// Of type `void`.
std::string effect(Body& body, Site site);

/// Whether an object of the class may be made here.
bool admits(const Body& body, Site site, const Class& type);
const Class& pickClass(Body& body, Site site);

std::string prvalue(Body& body, Site site);
/// Names something in scope, of which there must be one. It never refers to a temporary.
std::string lvalue(Body& body, Site site);
/// Of any value category. A reference bound to it extends whatever temporary it refers to.
std::string object(Body& body, Site site);
/// Like `object`, but perhaps of a derived class.
std::string referent(Body& body, Site site);
/// A pointer that may be deleted, or null.
std::string allocation(Body& body, Site site);
std::string newExpression(Body& body, Site site);
/// The arguments for one of the class's tagged constructors, in parentheses or braces.
std::string constructorArguments(Body& body, Site site);

std::string valueOf(Body& body, Site site, Type type);
/// Declines if no function that may be called here has that result.
Expression call(Body& body, Site site, Type result);
/// The one expression that is not parenthesised.
std::string throwExpression(Body& body, Site site);

// The operators that work on every type. `make` writes their operands.
Expression conditional(Body& body, Site site, ExpressionMaker make);
Expression conditionalThrow(Body& body, Site site, ExpressionMaker make);
Expression comma(Body& body, Site site, ExpressionMaker make);

/// Turns one of those operators, with a kind of operand, into a production.
template <auto Operator, ExpressionMaker Operand> Expression over(Body& body, Site site) {
  return Operator(body, site, Operand);
}

} // namespace unwindle::generators
