#pragma once

// The file being generated: its text so far, and the classes and functions that it has declared.

#include "generators/random.h"
#include "generators/random_case.h"

#include <deque>
#include <vector>

namespace unwindle::generators {

struct Class;

struct Type {
  enum Kind { Void, Bool, Number, Object, Reference, Pointer };

  Kind kind = Void;
  const Class* target = nullptr; ///< The class of an object, or what is referred or pointed to.

  bool operator==(const Type&) const = default;
  std::string spelling() const;
};

/// A function or constructor. Each takes an `int` tag before the parameters listed here.
struct Signature {
  std::string name;
  Type result;
  std::vector<Type> parameters;
  unsigned cost = 1; ///< Roughly the most events in one call.
};

struct Member {
  std::string name;
  const Class* type = nullptr;
};

enum class Allocation { Global, Own, OwnOrNull };

/// Every class has an `int value`, converts explicitly to `bool`, and can be copied.
struct Class {
  static constexpr unsigned tracedCost = 2;

  std::string name;
  std::vector<const Class*> bases;
  std::vector<Member> members;
  std::vector<Signature> constructors; ///< The first takes only a tag.
  Allocation allocation = Allocation::Global;
  bool traced = false; ///< None of its constructors, nor its destructor, is defined.
  bool destructorThrows = false;
  /// A handler may name it or one of its bases. The environment may then throw it, so its
  /// destructor must not throw.
  bool catchable = false;
  unsigned cost = tracedCost; ///< Roughly the most events in building and destroying one.

  bool isOrDerivesFrom(const Class& other) const;
  bool sharesAncestorWith(const Class& other) const;
};

struct Unit {
  explicit Unit(const CaseOptions& options);

  std::string tag() { return std::to_string(++lastTag); }
  bool destructorsMayThrow() const { return options.exceptions && options.throwingDestructors; }

  /// Of a class that has been declared, if it is not a scalar.
  Type randomValueType();

  CaseOptions options;
  Random random;
  uint64_t weightSeed;
  /// Over-aligned variables and `alloca` break so much that they would hide other faults, so most
  /// files have neither.
  bool hasOddFrames;
  std::deque<Class> classes; ///< Types point into it, so it must not relocate.
  std::vector<Signature> functions;
  std::string text;
  unsigned lastTag = 0;
};

/// The parameters of a declaration, unnamed, with the tag.
std::string parameterTypes(const Signature& signature);

} // namespace unwindle::generators
