#pragma once

// The shape of a case's own text, for tools that rewrite it. Places are byte offsets.

#include "oracle/case.h"
#include "oracle/syntax/tokens.h"

namespace unwindle::syntax {

enum class Kind : uint8_t {
  File,
  // Declarations.
  Class,
  Base,
  Field,
  Function,
  Parameter,
  MemberInitializer,
  Variable,
  OtherDeclaration,
  // Statements.
  Block,
  If,
  Loop,
  Switch,
  Case,
  Try,
  Handler,
  Label,
  Goto,
  Jump, ///< `break`, `continue` or `__leave`.
  Return,
  OtherStatement,
  // Expressions.
  Call,
  Conditional, ///< `?:`, `&&` or `||`.
  New,
  Throw,
  Lambda,
  List,
  OtherExpression,
};

constexpr bool isStatement(Kind kind) { return kind >= Kind::Block && kind < Kind::Call; }
constexpr bool isExpression(Kind kind) { return kind >= Kind::Call; }

enum class Sort : uint8_t { Other, Void, Bool, Number, Pointer, Class, Array };

using NodeId = uint32_t;

struct Call {
  std::vector<Range> arguments;
  /// Parentheses that must go with the last argument, as those of `T v(1)` must.
  Range parentheses = {};
};

struct Node {
  Kind kind = Kind::File;
  Range range; ///< With its semicolon, if it has one.
  NodeId parent = 0;
  NodeId last = 0; ///< Its descendants are the nodes after it, up to this one.
  std::vector<NodeId> children = {};
  /// Of an expression, a variable or a function's result, without reference or qualifiers.
  Sort sort = Sort::Other;
  std::string type = {};
  std::string name = {};
  /// The places that refer to this declaration or label.
  std::vector<size_t> uses = {};
  bool isUsedImplicitly = false;
  bool isTemplate = false; ///< Its last child is what it declares.
  /// Its name matters to the language or to the library.
  bool hasFixedName = false;
  /// It specialises a template of the library, which may use it with no mention in the text.
  bool isTrait = false;
  bool hasComputedLength = false; ///< It is a `new[]` whose length is no literal.
  // For functions.
  bool isEntry = false;
  bool isConstructor = false;
  Range resultType = {};
  std::vector<Call> calls = {};
};

struct Tree : Lexed {
  std::vector<Node> nodes; ///< Each before its descendants. The first is the file.
};

/// What comes from macros and headers has no nodes.
Tree read(const Source& source, const Profile& profile);
std::optional<Tree> readIfValid(const Source& source, const Profile& profile);

/// Where each error is. One with no place in the text is at its end, and a crash of the parser
/// beyond.
std::vector<size_t> errorsIn(const Source& source, const Profile& profile);

/// In LLVM's style, without blank lines.
std::string format(const std::string& text);

} // namespace unwindle::syntax
