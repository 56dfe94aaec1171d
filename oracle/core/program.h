#pragma once

// A whole case in the core language: its code, its data, and its interface with the environment.

#include "oracle/core/interface.h"
#include "oracle/core/statement.h"
#include "oracle/core/table.h"

namespace unwindle::core {

/// Who defines a symbol in a native run.
enum class Provider : uint8_t {
  Case,        ///< The compiler under test, if it is needed.
  Environment, ///< We do.
  Library,     ///< The C or C++ library. A body here is a model of it.
  Nobody,      ///< It exists only in the core program.
};

/// The scalars of an object that the environment may read or make up.
struct Shape {
  std::string name;
  uint32_t size = 0;
  uint32_t alignment = 1;
  /// The ABI may move it in and out of registers, so its address says nothing.
  bool movable = false;
  std::vector<Cell> cells;
  bool operator==(const Shape&) const = default;
};

/// A parameter or result, as the environment sees it.
struct Parameter {
  ParameterKind kind = ParameterKind::Void;
  Type type = Type::Ptr;
  uint64_t mask = allValues;
  std::optional<ShapeId> shape = {};
  bool nullable = false; ///< The environment may supply null.
  bool writable = false; ///< The environment writes to what this parameter refers to.

  /// What the environment supplies for a pointer or reference to a function.
  std::optional<FunctionId> function = {};
  // What Microsoft's calling convention needs to know.
  bool isThis = false;
  bool inMemory = false; ///< A result that has a hidden pointer even if it is small and movable.
  uint32_t skew = 0;     ///< The native pointer lies this many bytes into the object.
  // For coroutines.
  bool isAnyValue = false;    ///< A scalar that the implementation chooses.
  uint32_t promiseOffset = 0; ///< If set, the environment gets the handle this far before it.
  /// The environment supplies an array of so many.
  uint32_t elements = 1;
  bool mayRepeatArgument = false; ///< It may be the pointer of an earlier one with its shape.
  // What IR says of a value that the environment supplies. No case has these.
  bool mayBePoison = false;
  bool isUnaliased = false;

  bool operator==(const Parameter&) const = default;
  bool mayRepeat(const Parameter& earlier) const {
    return mayRepeatArgument && earlier.mayRepeatArgument && shape == earlier.shape;
  }
};

/// One parameter for each parameter of the core function. An `Object` result is built through a
/// hidden first parameter, which has no parameter of its own.
struct Signature {
  std::vector<Parameter> parameters;
  Parameter result;
  bool operator==(const Signature&) const = default;
};

/// Something that a path decides about: an undefined function or variable, or an entry's argument.
struct Callee {
  std::string name; ///< In traces.
  std::string key;  ///< In paths. Unique in a translated program.
  bool operator==(const Callee&) const = default;
};

/// An undefined function. Each call is an event.
struct Stub {
  CalleeId callee;
  Signature signature;
  bool mayThrow = false;
  bool mayReturn = true;
  bool mayRaise = false; ///< A structured exception.
  /// Tells apart the stubs of one callee, where the ABI has them do different things.
  uint32_t variant = 0;

  bool operator==(const Stub&) const = default;
  /// A compiler may assume that such a function neither reads nor writes the program's memory.
  bool isOfHeap() const {
    return signature.result.kind == ParameterKind::Storage ||
           (!signature.parameters.empty() && signature.parameters[0].kind == ParameterKind::Freed);
  }
};

/// How the environment defines a thunk or deleting destructor that leads to a stub.
struct Forwarder {
  FunctionId target;
  int64_t offset = 0;        ///< Added to `this`.
  int64_t virtualOffset = 0; ///< Where the vtable holds a second adjustment, or 0.
  bool deletes = false;      ///< Frees the object afterwards with the global operator delete.
  bool operator==(const Forwarder&) const = default;
};

struct Slot {
  std::string name;
  uint32_t size = 0;
  uint32_t alignment = 1;
  bool operator==(const Slot&) const = default;
};

struct Function {
  std::string symbol; ///< Unique in the program.
  Provider provider = Provider::Case;
  /// The first `parameterCount` registers hold the arguments.
  uint32_t parameterCount = 0;
  std::optional<Type> result = {};
  Table<Register, Type> registers = {};
  Table<SlotId, Slot> slots = {};
  Block body = {};
  std::optional<Stub> stub = {}; ///< Instead of a body.
  std::optional<Forwarder> forwarder = {};
  /// Its cleanups and `catch (...)` also see structured exceptions, as under /EHa.
  bool asynchronous = false;
  /// Its frame can be saved, and its slots last until it returns or an exception leaves it.
  bool resumable = false;
  bool operator==(const Function&) const = default;
};

struct Relocation {
  uint32_t offset;
  Operand target; ///< A global or a function.
  bool operator==(const Relocation&) const = default;
};

struct Global {
  std::string symbol; ///< Unique in the program.
  std::string name;   ///< In reports.
  Provider provider = Provider::Case;
  uint32_t size = 0;
  uint32_t alignment = 1;
  bool readOnly = false;
  std::string bytes = {}; ///< The initial contents. The rest is zero.
  std::vector<Relocation> relocations = {};
  /// If set, its cells are part of the event that ends an entry.
  std::optional<ShapeId> shape = {};
  /// If set, the path decides its cells before the case starts.
  std::optional<CalleeId> callee = {};
  bool isConstant = false; ///< The environment does not change it after that.

  bool operator==(const Global&) const = default;
};

/// A handler type that takes a thrown type, and how to reach the base class that it names.
struct Match {
  TypeId handler;
  int64_t offset = 0;
  /// For a thrown pointer: where the pointee's vtable holds the offset of a virtual base, or 0.
  int64_t virtualOffset = 0;
  bool operator==(const Match&) const = default;
};

/// A type that is thrown or caught.
struct ExceptionType {
  std::string name; ///< Unique in the program.
  /// What `type_info::name` returns, or empty if compilers need not agree on it.
  std::string mangledName;
  GlobalId typeInfo;
  ShapeId shape;
  bool isPointer = false;
  bool environmentThrows = false;
  std::vector<Match> matches =
      {}; ///< Every handler type that takes it, itself included.
          /// If set, it is no C++ type, but a structured exception with this code.
  std::optional<uint32_t> code = {};
  /// The copy constructor that the thrower must offer to Microsoft's runtime, if any.
  std::optional<FunctionId> copy = {};
  bool operator==(const ExceptionType&) const = default;

  bool mayComeFrom(bool mayThrow, bool mayRaise) const { return code ? mayRaise : mayThrow; }
};

struct Entry {
  std::string name; ///< As written in the source.
  FunctionId function;
  Signature signature = {};
  std::vector<CalleeId> arguments = {}; ///< One for each parameter of the signature.
  /// The entry is `main`: returning exits, and an exception that leaves it terminates.
  bool isMain = false;
  Location location = {};
  bool operator==(const Entry&) const = default;
};

struct Program {
  Platform platform = Platform::Linux;
  Table<ShapeId, Shape> shapes;
  Table<CalleeId, Callee> callees;
  /// If the environment throws at all, the first is the type that no handler names.
  Table<TypeId, ExceptionType> types;
  Table<GlobalId, Global> globals;
  Table<FunctionId, Function> functions;
  std::vector<Entry> entries;
  /// Runs before the entry: the dynamic initialisation of globals.
  std::optional<FunctionId> startup;
  /// A stub that says whether the environment resumes a coroutine that it holds, or destroys it.
  std::optional<FunctionId> driver;
  /// A path may change state that only some targets can restore, such as a thread-local variable.
  bool needsFreshProcess = false;
  /// Its events show what `shared_memory.h` describes, and `malloc` is counted as `new` is.
  bool showsMemory = false;
  /// The path decides under this name whether the nth allocation that a run makes fails.
  std::optional<CalleeId> allocator;
  /// What `operator new` then throws. Without one, only `malloc` fails.
  std::optional<TypeId> allocationFailure;
  /// The path decides under this name whether an entry with hidden state is called again.
  std::optional<CalleeId> repeater;
  bool operator==(const Program&) const = default;
};

} // namespace unwindle::core
