#pragma once

// The plan tells the native runtime what the case's symbols are and which paths to run. It is one
// block of bytes, and the traces come back as another. Both sides are built from this header, and
// neither is ever stored.

#include "lowering/convention/argument_location.h"
#include "oracle/core/shared_memory.h"

#include <cstddef>

namespace unwindle::plan {

constexpr uint32_t absent = ~uint32_t{0};
/// The most that an entry may take on the stack.
constexpr uint32_t stackArgumentLimit = 1024;

/// `count` rows that start `offset` bytes into the plan.
template <class Row> struct List {
  uint32_t offset = 0;
  uint32_t count = 0;
};

/// The argument registers, and the arguments that did not fit. Windows uses four of each kind.
struct Registers {
  uint64_t integers[6]; ///< On return, rax and rdx.
  uint64_t vectors[8];
  unsigned char* stack;
};

using convention::ArgumentLocation;

struct Cell {
  uint32_t offset;
  core::Type type;
  core::Fill fill;
  uint64_t mask;
  uint32_t table; ///< In the table of addresses.
  bool isHandle;
};

struct Shape {
  uint32_t size;
  uint32_t alignment;
  bool movable;
  List<Cell> cells;
};

struct Parameter {
  core::ParameterKind kind;
  core::Type type;
  uint64_t mask;
  uint32_t shape;
  uint32_t function; ///< In the table of addresses.
  bool nullable;
  bool writable;
  /// An object whose bytes, and not its address, are in `places`: one for each eight of them.
  bool isDirect = false;
  ArgumentLocation places[2] = {};
  uint32_t skew = 0;
  uint32_t promiseOffset = 0;
  uint32_t elements = 1;
};

struct Signature {
  List<Parameter> parameters;
  Parameter result;
  uint32_t stackSize;
  ArgumentLocation resultAddress;
};

struct Stub {
  core::CalleeId callee;
  Signature signature;
  bool mayThrow;
  bool mayReturn;
  bool mayRaise;
  /// A deleting destructor. It frees its object, whether or not it throws.
  bool deletes;
  bool isOfHeap;
  uint32_t variant;
};

struct ExceptionType {
  uint64_t nameHash;
  uint32_t typeInfo; ///< In the table of addresses.
  uint32_t shape;
  bool isStructured;
  uint32_t code;
};

struct Global {
  uint32_t address; ///< In the table of addresses.
  uint32_t shape;
  uint32_t callee;
  uint32_t id;
};

struct Entry {
  uint32_t address; ///< In the table of addresses.
  Signature signature;
  List<core::CalleeId> arguments;
  bool isMain;
  List<Global> globals; ///< Those that are named and watched.
  bool mayBeRepeated;
};

struct Run {
  uint32_t entry;
  uint64_t seed;
  List<core::Override> overrides;
};

struct Header {
  List<Shape> shapes;
  List<uint64_t> keyHashes;
  List<Stub> stubs;
  List<ExceptionType> types;
  List<Global> globals;
  List<Entry> entries;
  List<Run> runs;
  uint64_t stamp;  ///< Only for an exported case, whose traces start with a `Receipt`.
  uint32_t driver; ///< A stub.
  // As in `core::Program`, or absent.
  uint32_t allocator;
  uint32_t allocationFailure;
  uint32_t repeater;
  bool showsMemory;
  bool isMicrosoft;
  bool capturesOutput;
  bool needsFreshProcess;
  /// Nothing of one path may reach the next.
  bool isolatesPaths;
  /// The case may take a null access as a structured exception.
  bool expectsFaults;
};

/// How far a run has come. On Windows it lies in a file, from which the next process goes on.
struct Progress {
  uint32_t run;
  bool isRunning;
};
/// The status of a Windows process that has written the last trace.
constexpr int finishedStatus = 42;

/// Starts each record of a trace. For `Output` the id is the number of bytes in the words.
struct Record {
  uint32_t id;
  uint32_t wordCount : 24;
  uint32_t kindNumber : 8; ///< Of one type with the count, or Microsoft's layout would part them.

  core::EventKind kind() const { return static_cast<core::EventKind>(kindNumber); }
};
static_assert(sizeof(Record) == sizeof(uint64_t));

} // namespace unwindle::plan
