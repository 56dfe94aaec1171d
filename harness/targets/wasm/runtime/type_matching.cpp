// Type information as in the Itanium ABI 2.9, and what it answers: which handler takes an
// exception, and where a dynamic_cast leads.

#include "harness/targets/wasm/runtime/system.h"

// The ABI fixes these names. Clang emits the information of the fundamental types with the table of
// their class.
// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,bugprone-std-namespace-modification)
namespace std {
class type_info {
public:
  enum class Kind : uint8_t { Other, Function, Pointer, Root, Single, Multiple };
  virtual ~type_info();
  virtual Kind kind() const { return Kind::Other; }
  const char* name;
};
type_info::~type_info() = default;
} // namespace std

#define UNWINDLE_TYPE_CLASS(Class, itsKind, ...)                                                   \
  struct Class : std::type_info {                                                                  \
    Kind kind() const override;                                                                    \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  std::type_info::Kind Class::kind() const { return Kind::itsKind; }

namespace __cxxabiv1 {
struct Base {
  const std::type_info* type;
  int32_t offsetAndFlags;
};
UNWINDLE_TYPE_CLASS(__fundamental_type_info, Other)
UNWINDLE_TYPE_CLASS(__enum_type_info, Other)
UNWINDLE_TYPE_CLASS(__array_type_info, Other)
UNWINDLE_TYPE_CLASS(__function_type_info, Function)
UNWINDLE_TYPE_CLASS(__pointer_type_info, Pointer, unsigned flags; const type_info* pointee;)
UNWINDLE_TYPE_CLASS(__class_type_info, Root)
UNWINDLE_TYPE_CLASS(__si_class_type_info, Single, const type_info* base;)
UNWINDLE_TYPE_CLASS(__vmi_class_type_info, Multiple, unsigned flags; unsigned count; Base bases[1];)
} // namespace __cxxabiv1
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,bugprone-std-namespace-modification)

namespace unwindle::runtime {

namespace {

using Info = std::type_info;
using Kind = Info::Kind;
using PointerInfo = __cxxabiv1::__pointer_type_info;

// Flags of a pointer.
constexpr unsigned isConst = 1;
constexpr unsigned qualifiers = 7;
constexpr unsigned isNoexcept = 0x40;

struct Subobject {
  const Info* type;
  char* address; ///< Null inside a null pointer.
  bool isPublic = true;
  // These tell subobjects apart even with no address.
  const Info* virtualBase = nullptr;
  int32_t offset = 0;
};

template <class Visit> void forEachSubobject(const Subobject& whole, Visit visit) {
  visit(whole);
  if (Subobject base = whole; whole.type->kind() == Kind::Single) {
    base.type = static_cast<const __cxxabiv1::__si_class_type_info*>(whole.type)->base;
    forEachSubobject(base, visit);
  }
  if (whole.type->kind() != Kind::Multiple)
    return;
  const auto* type = static_cast<const __cxxabiv1::__vmi_class_type_info*>(whole.type);
  for (auto [base, offsetAndFlags] : Rows{&type->bases[0], type->count}) {
    bool isVirtual = (offsetAndFlags & 1) != 0;
    int32_t offset = offsetAndFlags >> 8;
    if (isVirtual && whole.address)
      offset = *reinterpret_cast<int32_t*>(*reinterpret_cast<char**>(whole.address) + offset);
    forEachSubobject({base, whole.address ? whole.address + offset : nullptr,
                      whole.isPublic && (offsetAndFlags & 2) != 0,
                      isVirtual ? base : whole.virtualBase, isVirtual ? 0 : whole.offset + offset},
                     visit);
  }
}

/// The one subobject that fits, with whether any way to it is public. Otherwise it has no type.
template <class Test> Subobject onlySubobject(const Subobject& whole, Test fits) {
  Subobject found{};
  bool isAmbiguous = false;
  forEachSubobject(whole, [&](const Subobject& part) {
    if (!fits(part))
      return;
    isAmbiguous |=
        found.type && (found.virtualBase != part.virtualBase || found.offset != part.offset);
    if (!found.type || part.isPublic)
      found = part;
  });
  return isAmbiguous ? Subobject{} : found;
}

bool convertsToBase(const Info* base, const Info* derived, void*& object) {
  Subobject found = onlySubobject({derived, static_cast<char*>(object)},
                                  [&](const Subobject& part) { return part.type == base; });
  object = found.address;
  return found.type && found.isPublic;
}

// [conv.qual]: a level may gain qualifiers only if every level above it is const.
bool convertsByQualification(const Info* to, const Info* from, bool isTop, bool mayGain) {
  if (to->kind() != Kind::Pointer || from->kind() != Kind::Pointer)
    return to == from;
  const auto* wanted = static_cast<const PointerInfo*>(to);
  const auto* given = static_cast<const PointerInfo*>(from);
  unsigned gained = wanted->flags & ~given->flags;
  unsigned lost = given->flags & ~wanted->flags;
  return (lost & (isTop ? qualifiers : qualifiers | isNoexcept)) == 0 &&
         (gained & (mayGain ? isNoexcept : qualifiers | isNoexcept)) == 0 &&
         convertsByQualification(wanted->pointee, given->pointee, false,
                                 mayGain && (wanted->flags & isConst) != 0);
}

} // namespace

// [except.handle]
bool handlerTakes(const void* handler, const void* thrown, void*& object) {
  const auto* to = static_cast<const Info*>(handler);
  const auto* from = static_cast<const Info*>(thrown);
  if (to->kind() != Kind::Pointer)
    return convertsToBase(to, from, object);
  if (from == &typeid(nullptr)) {
    object = nullptr;
    return true;
  }
  if (from->kind() != Kind::Pointer)
    return false;
  object = *static_cast<void**>(object);
  const auto* wanted = static_cast<const PointerInfo*>(to);
  const auto* given = static_cast<const PointerInfo*>(from);
  if (convertsByQualification(to, from, true, true))
    return true;
  if ((given->flags & ~wanted->flags & qualifiers) != 0 || given->pointee->kind() == Kind::Function)
    return false;
  return wanted->pointee == &typeid(void) ||
         (given->pointee->kind() >= Kind::Root &&
          convertsToBase(wanted->pointee, given->pointee, object));
}

// [expr.dynamic.cast]
extern "C" void* castDynamically(char* source, const Info* from, const Info* to,
                                 int32_t hint) asm("__dynamic_cast");
void* castDynamically(char* source, const Info* from, const Info* to, int32_t /*hint*/) {
  auto* table = *reinterpret_cast<int32_t**>(source);
  Subobject whole{__builtin_bit_cast(const Info*, table[-1]), source + table[-2]};
  auto showsSource = [&](const Subobject& outer) {
    Subobject found = onlySubobject({outer.type, outer.address}, [&](const Subobject& part) {
      return part.type == from && part.address == source;
    });
    return found.type && found.isPublic;
  };
  if (Subobject derived = onlySubobject(
          whole, [&](const Subobject& part) { return part.type == to && showsSource(part); });
      derived.type)
    return derived.address;
  void* across = whole.address;
  return showsSource(whole) && convertsToBase(to, whole.type, across) ? across : nullptr;
}

} // namespace unwindle::runtime
