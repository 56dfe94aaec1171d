#pragma once

// Every nesting of a few constructs, numbered. A program is a block, and its size is the number of
// its statements at all depths:
//
//   block     = statement*
//   statement = scope block | loop block | try block catch-all block | try block catch-Error block
//             | return | throw | rethrow | break | continue | goto
//
// A scope declares a guard. The environment decides whether a loop goes on and whether a jump is
// taken. Before, between and after the statements of each block is a gap, with a call that may
// throw. A `goto` leaves its own block, for any gap of a block around it.

#include "generators/random/random_case.h"

#include <map>
#include <vector>

namespace unwindle::exhaustive {

/// Past this size, even a large cluster would not finish.
constexpr unsigned largestNesting = 8;

/// The `index`th of the `total` programs that have one size.
struct Nesting {
  unsigned size;
  uint64_t index;
  uint64_t total;

  std::string entry() const;
};

class Nestings {
public:
  /// Only `exceptions` and `throwingDestructors` matter.
  explicit Nestings(const random::CaseOptions& options);

  /// Equal for enumerations that give each number the same program, also between releases.
  std::string family() const;
  uint64_t countOf(unsigned size);
  uint64_t countUpTo(unsigned size);
  /// Those from position `first` up to `end`, in the list of all programs by size.
  std::vector<Nesting> between(uint64_t first, uint64_t end);
  /// An open case with one entry for each.
  std::string caseOf(const std::vector<Nesting>& programs);

private:
  class Writer;

  /// What a statement may do where it stands.
  struct Context {
    bool inLoop = false;
    bool inHandler = false;
    unsigned gapsOutside = 0;
    unsigned gapsBeside = 0; ///< Those of its own block.

    Context inside() const { return {inLoop, inHandler, gapsOutside + gapsBeside}; }
    auto operator<=>(const Context&) const = default;
  };

  /// A kind of statement, with the sizes of its blocks.
  struct Form {
    enum class Kind : uint8_t { Jump, Goto, Scope, Loop, Try };
    struct Part {
      unsigned size;
      Context context;
    };
    Kind kind;
    std::string_view text = {}; ///< The jump, or what the handler catches.
    std::vector<Part> blocks = {};
    unsigned target = 0; ///< Among the gaps outside.
  };

  std::vector<Form> formsOf(unsigned size, Context context) const;
  uint64_t blocks(unsigned size, Context context);
  uint64_t sequences(unsigned size, unsigned length, Context context);
  uint64_t statements(unsigned size, Context context);
  uint64_t instances(const Form& form);

  bool exceptions;
  bool throwingDestructors;
  std::map<std::tuple<unsigned, unsigned, Context>, uint64_t> knownSequences;
};

} // namespace unwindle::exhaustive
