#pragma once

// The file being generated: its text so far, and the classes and functions that it has declared.

#include "generators/random/random.h"
#include "generators/random/random_case.h"

#include <deque>
#include <vector>

namespace unwindle::random {

struct Class;

struct Type {
  enum Kind { Void, Bool, Number, Real, Object, Reference, Pointer, List, Array, Callable };

  Kind kind = Void;
  /// The class of an object or of elements, or what is referred or pointed to.
  const Class* target = nullptr;
  unsigned length = 0; ///< Of an array.

  bool operator==(const Type&) const = default;
  std::string spelling() const;
  std::string declare(const std::string& name) const;
};

/// A function or constructor. Each takes an `int` tag before the parameters listed here.
struct Signature {
  std::string name;
  Type result;
  std::vector<Type> parameters;
  unsigned cost = 1;         ///< Roughly the most events in one call.
  std::string lastDefault{}; ///< The default argument of the last parameter, if it has one.
};

struct Member {
  std::string name;
  Type type;
  std::string initialiser{}; ///< As it follows the name in the class.
  /// For the member of an anonymous union: the spelling of its type. Only its class touches it.
  std::string variant{};
};

enum class Allocation { Global, Own, OwnOrNull };

/// Every class has an `int value`, converts explicitly to `bool`, and can be copied.
struct Class {
  enum Form {
    Traced, ///< None of its constructors, nor its destructor, is defined.
    Composite,
    Aggregate,
  };
  static constexpr unsigned tracedCost = 2;
  static constexpr unsigned virtualCallCost = 6;

  std::string name;
  Form form = Traced;
  /// Then `name` is an alias of one instance.
  bool isTemplate = false;
  std::vector<const Class*> bases;
  std::vector<Member> members;
  std::vector<Signature> constructors; ///< The first takes only a tag.
  bool converts = false;               ///< Its constructors are not explicit.
  bool hasDefaultConstructor = false;
  Allocation allocation = Allocation::Global;
  bool hasPlacementForm = false; ///< It can be made by `new (tag)`.
  bool destructorThrows = false;
  /// Its destructor must not throw, nor that of a class derived from it: a handler may name it,
  /// so that the environment throws it, or the destructor is virtual.
  bool mustEndQuietly = false;
  /// Its references are never read, so they may dangle.
  bool holdsReferences = false;
  bool refersToThrowers = false;
  bool isVirtualBase = false; ///< Wherever a class with constructors derives from it.
  bool isPolymorphic = false; ///< It has `act`.
  bool hasVirtualDestructor = false;
  bool isRange = false;                ///< Of one `int`.
  const Class* tupleElement = nullptr; ///< It is like a tuple of two of these.
  unsigned cost = tracedCost;          ///< Roughly the most events in building and destroying one.

  /// The name of its constructors.
  std::string ownName() const { return isTemplate ? name + "Of" : name; }
  bool isOrDerivesFrom(const Class& other) const;
  /// Whether a class that derived from both would have some base twice.
  bool overlaps(const Class& other) const;
  std::vector<const Class*> virtualBases() const;
};

/// The result type of a coroutine. Its handle is the member `h`.
struct Task {
  std::string name;
  Type returned; ///< What `co_return` takes.
  Type yielded;
};

struct Unit {
  explicit Unit(const CaseOptions& options);

  std::string tag() { return std::to_string(++lastTag); }
  bool has(Feature feature) const { return features.has(feature); }
  /// Draws only if the file has the feature.
  bool uses(Feature feature, unsigned chance) { return has(feature) && random.percent(chance); }

  /// Of a class that has been declared, if it is not a scalar.
  Type randomValueType();

  CaseOptions options;
  Features features;
  Random random;
  uint64_t weightSeed;
  /// Over-aligned variables and `alloca` break so much that they would hide other faults, so most
  /// files have neither.
  bool hasOddFrames;
  std::deque<Class> classes; ///< Types point into it, so it must not relocate.
  std::vector<Signature> functions;
  /// Functions whose result can be awaited. The result here is that of the await.
  std::vector<Signature> awaitables;
  /// The first can be awaited and driven, since it waits at its end to be destroyed.
  std::vector<Task> tasks;
  std::vector<Signature> coroutines; ///< Each gives the first task.
  std::vector<Member> globals;
  std::string text;
  unsigned lastTag = 0;
};

/// The parameters of a declaration, unnamed, with the tag.
std::string parameterTypes(const Signature& signature);

} // namespace unwindle::random
