#pragma once

#include "generators/random/listing.h"
#include "generators/random/unit.h"
#include "generators/random/weights.h"

namespace unwindle::random {

/// Something in scope that can be read without an event. It outlives its name: references and
/// pointers are bound once, to things declared before them, so none dangles.
struct Variable {
  enum Origin { Local, Parameter, Indirect };

  std::string text; ///< A name, or a postfix expression such as `o1.m0` or `(*p2)`.
  Type type;
  bool writable = false;
  Origin origin = Indirect;
  bool isBinding = false; ///< A lambda cannot name it before C++20.
  /// For what can be called with a tag alone.
  Type result = {};
  unsigned cost = 0;
};

/// The function being generated.
class Body {
public:
  /// `allowance` is how many events its longest path should have.
  Body(Unit& unit, Type result, unsigned allowance, unsigned indent = 0);
  /// A body inside one of `outer`'s expressions. It can read what `outer` can, and write nothing.
  Body(Body& outer, Type result);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body() = default;

  std::string freshName(std::string_view prefix);
  /// Brings a variable into scope, with its members.
  void add(const Variable& variable);
  /// Names the parameters of a signature, and brings them into scope. Returns their declarations.
  std::string addParameters(const std::vector<Type>& types);
  /// Each returns null if there is none in scope.
  const Variable* pickVariable(Type type);
  const Variable* pickWritable(Type type);

  /// The counter that all backward jumps draw on. It is declared when first asked for.
  std::string fuel();

  void spend(unsigned events) { spent += events * repeats; }
  bool overspent() const { return spent > allowance; }
  bool affords(unsigned events) const;
  /// Roughly the most events on any path through what has been written.
  unsigned cost() const { return spent * (1 + initialFuel); }

  Unit& unit;
  Random& random;
  const Weights weights;
  const Type result;
  Listing code;
  std::vector<Variable> variables;
  bool isEntry = false;      ///< It never runs while the program exits.
  bool isStructured = false; ///< It may use `__try`, and so has no objects and no handlers.
  const Task* task =
      nullptr; ///< If it is a coroutine. Its `result` is then what `co_return` takes.
  bool mayAwait = false;
  bool hasAwaited = false;
  /// Where its expressions stand. Each kind can hold less than the one before.
  enum class Setting { Statements, MemberInitialiser, DefaultArgument };
  Setting setting = Setting::Statements;
  unsigned repeats = 1; ///< The product of the bounds of the enclosing loops.

private:
  unsigned allowance;
  unsigned spent = 0;
  unsigned initialFuel = 0;
  unsigned ownNames = 0;
  unsigned& names = ownNames; ///< Nested bodies share it, so that no name hides another.
};

/// Takes the variables added during its life out of scope again.
class VariableScope {
public:
  explicit VariableScope(Body& body) : variables(body.variables), outside(variables.size()) {}
  VariableScope(const VariableScope&) = delete;
  VariableScope& operator=(const VariableScope&) = delete;
  ~VariableScope() { variables.resize(outside); }

private:
  std::vector<Variable>& variables;
  size_t outside;
};

} // namespace unwindle::random
