#pragma once

// Expressions, by type and value category. Each is returned as a postfix or unary expression, or in
// parentheses. None writes to a variable, so no two of them can race.

#include "generators/random/production.h"

#include <optional>

namespace unwindle::random {

/// What is asked of an expression.
struct Site {
  unsigned size = 0;           ///< Roughly how many operators and calls it may nest.
  const Class* type = nullptr; ///< The class, where one is asked for.
  /// In a throw operand or mem-initialiser, it is disputed what follows if the destructor of a
  /// temporary throws.
  bool quietTemporaries = false;
  bool interleaved = false; ///< Inside an operand of a built-in operator whose other has calls.
  /// Nothing uses it after the temporaries are gone, so it need not extend them.
  bool isTransient = false;
  /// It initialises a variable, so references in it extend their temporaries.
  bool extends = false;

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
/// Of type `double`. Only its sums round, so contraction cannot change it.
std::string real(Body& body, Site site);
std::string condition(Body& body, Site site);
/// Of type `void`.
std::string effect(Body& body, Site site);

/// Whether `T{...}` here would extend a temporary, for a time that is in dispute.
bool needsBareList(const Body& body, Site site, const Class& type);
/// Whether an object of the class may be made here.
bool admits(const Body& body, Site site, const Class& type);
const Class& pickClass(Body& body, Site site);
/// The site of a full-expression, of a class that may be made there.
Site classSite(Body& body);

std::string prvalue(Body& body, Site site);
/// Names something in scope, of which there must be one. It never refers to a temporary.
std::string lvalue(Body& body, Site site);
/// Of any value category. A reference bound to it extends whatever temporary it refers to.
std::string object(Body& body, Site site);
/// Like `object`, but perhaps of a derived class.
std::string referent(Body& body, Site site);
/// What copy-initialises a new object: a prvalue, a list in braces, or a tag.
std::string freshInitialiser(Body& body, Site site);
/// A pointer that may be deleted, or null.
std::string allocation(Body& body, Site site);
std::string newExpression(Body& body, Site site);
std::string newArrayExpression(Body& body, Site site);
/// The arguments for one of the class's tagged constructors, or the elements of an aggregate, in
/// parentheses or braces.
std::string constructorArguments(Body& body, Site site);
std::string bracedArguments(Body& body, Site site);
std::string aggregateList(Body& body, Site site, bool mayUseParentheses);
/// In braces, for an array or an `initializer_list`.
std::string elementList(Body& body, Site site, unsigned length, bool mayOmitSome);

/// A lambda that takes a tag, and roughly the most events in a call of it.
struct Lambda {
  std::string text;
  unsigned cost;
};
std::optional<Lambda> lambda(Body& body, Site site, Type result, const Task* task = nullptr);
/// Calls a lambda, new or in scope, or a virtual function.
Expression callOfLambda(Body& body, Site site, Type result);
Expression callOfVariable(Body& body, Site site, Type result);
Expression statementExpression(Body& body, Site site, Type result);

/// What copy-initialises a value of the type. For a class or array, it need not be an expression.
std::string valueOf(Body& body, Site site, Type type);
/// Declines if no function that may be called here has that result.
Expression call(Body& body, Site site, Type result);
Expression callAmong(Body& body, Site site, Type result, std::span<const Signature> functions);
/// These two decline where no await may stand.
Expression await(Body& body, Site site, Type result);
Expression yield(Body& body, Site site);
/// Runs a coroutine, as far as the path says, and destroys it.
Expression drive(Body& body, Site site);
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

/// The same for a construct that can give any type.
template <auto Construct, Type::Kind Result> Expression giving(Body& body, Site site) {
  return Construct(body, site, {Result, Result == Type::Object ? site.type : nullptr});
}

} // namespace unwindle::random
