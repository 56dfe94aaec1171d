#include "generators/mutation/patterns.h"

namespace unwindle::mutation {

namespace {

constexpr unsigned jump = NewCourse | CanLeave;
constexpr unsigned risky = Exceptions | ThrowingDestructors;
constexpr unsigned movable = Objects | NewCourse | OfClass;

constexpr Pattern insertionRows[] = {
    {12, 0, "@step(TAG, VALUE); "},
    {2, Exceptions | NewCourse, "if (@pick(TAG)) throw @Error{TAG}; "},
    {4, Exceptions | NewCourse | InHandler, "if (@pick(TAG)) throw; "},
    {3, jump | ReturnsNothing, "if (@pick(TAG)) return; "},
    {3, jump | InLoop, "if (@pick(TAG)) break; "},
    {3, jump | InLoop, "if (@pick(TAG)) continue; "},
};

constexpr Pattern guardRows[] = {
    {6, Objects, "@Guard gTAG(TAG, VALUE); HOLE"},
    {2, risky, "@Risky gTAG(TAG); HOLE"},
    {3, Objects, "auto gTAG = @atExit([&] { @note(TAG, VALUE); }); HOLE"},
    {1, Objects, "@Guard gTAG[] = {{TAG, VALUE}, {TAG, VALUE}}; HOLE"},
    {1, Objects, "const @Guard& gTAG = @Guard(TAG, VALUE); HOLE"},
};

constexpr Pattern wrappingRows[] = {
    {4, Objects, "{ @Guard gTAG(TAG, VALUE); HOLE }"},
    {2, risky, "{ @Risky gTAG(TAG); HOLE }"},
    {5, Exceptions, "try { HOLE @step(TAG, VALUE); } catch (...) { @note(TAG, VALUE); }"},
    {2, Exceptions, "try { @step(TAG, VALUE); HOLE } catch (...) { @step(-TAG, VALUE); throw; }"},
    {3, Exceptions,
     "try { HOLE @step(TAG, VALUE); } catch (@Error& eTAG) { @note(eTAG.code, VALUE); } "
     "catch (int) { @Guard gTAG(TAG, VALUE); @step(-TAG, VALUE); }"},
    {2, Exceptions, "try { throw @Error{TAG}; } catch (@Error&) { HOLE }"},
    {2, Exceptions | NewCourse, "try { @step(TAG, VALUE); } catch (...) { HOLE }"},
    {1, Objects | HasNoJumpOut, "[&] { HOLE }();"},
    {1, Objects | HasNoJumpOut | NewCourse,
     "{ auto gTAG = @atExit([&] { HOLE }); @step(TAG, VALUE); }"},
    {2, NewCourse, "for (int iTAG = 0; iTAG < 2; ++iTAG) { HOLE }"},
    {1, NewCourse, "do { HOLE } while (@pick(TAG));"},
    {1, NewCourse, "if (@pick(TAG)) { HOLE } else @step(TAG, VALUE);"},
    {1, NewCourse, "switch (@pick(TAG) ? 1 : 0) { case 1: { HOLE } default: @step(TAG, VALUE); }"},
    {2, NewCourse, "{ lTAG: { HOLE if (@pick(TAG)) goto lTAG; } }"},
    {1, NewCourse, "{ { HOLE if (@pick(TAG)) goto lTAG; @step(TAG, VALUE); } lTAG:; }"},
    {6, Structured, "__try { HOLE @step(TAG, VALUE); } __finally { @note(TAG, VALUE); }"},
    {4, Structured, "__try { HOLE @step(TAG, VALUE); } __except (1) { @note(TAG, VALUE); }"},
    {2, Structured, "__try { @step(TAG, VALUE); HOLE } __except (@pick(TAG)) { @note(TAG, 0); }"},
    {2, Structured | HasNoJumpOut, "__try { @step(TAG, VALUE); } __finally { HOLE }"},
};

constexpr Pattern operandRows[] = {
    {4, Objects, "(@Guard(TAG, 0), HOLE)"},
    {2, risky, "(@Risky(TAG), HOLE)"},
    {3, 0, "(@step(TAG, 0), HOLE)"},
    {2, Exceptions | NewCourse, "(@pick(TAG) ? HOLE : throw @Error{TAG})"},
    {2, movable, "(@pick(TAG) ? HOLE : HOLE)"},
    {1, movable | Exceptions, "(@pick(TAG) ? throw HOLE : HOLE)"},
    {2, movable, "[&] { @Guard gTAG(TAG, 0); return HOLE; }()"},
    {2, movable, "[&] { TYPE vTAG = HOLE; @step(TAG, 0); return vTAG; }()"},
    {2, movable, "@Pair<TYPE, @Guard>{HOLE, {TAG, 0}}.first"},
    {2, movable, "@pass<TYPE>(HOLE, @Guard(TAG, 0))"},
    {1, movable, "(delete new TYPE(HOLE), HOLE)"},
};

constexpr Pattern contextRows[] = {
    {2, movable, "TYPE&& NAME = HOLE;"},
    {1, movable, "static TYPE NAME = HOLE;"},
    {2, movable, "TYPE aTAG[] = {HOLE, HOLE}; TYPE& NAME = aTAG[1];"},
    {2, movable, "@Pair<TYPE, @Guard> pTAG{HOLE, {TAG, VALUE}}; TYPE& NAME = pTAG.first;"},
    {2, movable, "@Pair<@Guard, TYPE> pTAG{{TAG, VALUE}, HOLE}; TYPE& NAME = pTAG.second;"},
    {2, movable, "@Pair<TYPE&&, @Guard> pTAG{HOLE, {TAG, VALUE}}; TYPE& NAME = pTAG.first;"},
    {1, movable, "TYPE&& NAME = @Pair<TYPE, @Guard>{HOLE, {TAG, VALUE}}.first;"},
    {1, movable, "auto [NAME, gTAG] = @Pair<TYPE, @Guard>{HOLE, {TAG, VALUE}};"},
    {2, movable, "struct HTAG { TYPE m = HOLE; @Guard g{TAG, 0}; } hTAG{}; TYPE& NAME = hTAG.m;"},
    {2, movable,
     "struct HTAG { TYPE m; HTAG() : m(HOLE) { @step(TAG, 0); } } hTAG; TYPE& NAME = hTAG.m;"},
    {2, movable, "@Owner<TYPE> oTAG{new TYPE(HOLE)}; TYPE& NAME = *oTAG.object;"},
    {2, movable,
     "auto cTAG = [m = HOLE, g = @Guard(TAG, 0)]() mutable -> TYPE& { return m; }; "
     "TYPE& NAME = cTAG();"},
    {2, movable, "TYPE NAME = [&] { @Guard gTAG(TAG, 0); return HOLE; }();"},
    {2, movable, "TYPE&& NAME = @pick(TAG) ? HOLE : (@Guard(TAG, 0), HOLE);"},
    {1, movable, "TYPE NAME = @pass<TYPE>(HOLE, @Guard(TAG, 0));"},
    {1, movable,
     "for (TYPE& eTAG : @Pair<TYPE[1], int>{{HOLE}, 0}.first) @step(TAG, 0); TYPE NAME = HOLE;"},
};

} // namespace

constexpr Patterns insertions = insertionRows;
constexpr Patterns guards = guardRows;
constexpr Patterns wrappings = wrappingRows;
constexpr Patterns operands = operandRows;
constexpr Patterns contexts = contextRows;

unsigned traitsOf(const random::CaseOptions& options) {
  unsigned traits = Objects | (options.structured ? Structured : 0);
  if (options.exceptions)
    traits |= Exceptions | (options.throwingDestructors ? ThrowingDestructors : 0);
  return traits;
}

std::string_view preludeFor(bool isC) {
  if (isC)
    return R"(void step(int, long long);
__attribute__((nothrow)) void note(int, long long);
__attribute__((nothrow)) _Bool pick(int);
)";
  return R"(void step(int, long long);
void note(int, long long) noexcept;
bool pick(int) noexcept;
struct Guard { Guard(int, long long); ~Guard(); };
struct Risky { Risky(int); ~Risky() noexcept(false); };
struct Error { int code; };
template <class A, class B> struct Pair { A first; B second; };
template <class T> struct Owner { T* object; ~Owner() noexcept(noexcept(object->~T())) { delete object; } };
template <class F> struct AtExit { F run; ~AtExit() { run(); } };
template <class F> AtExit<F> atExit(F run) { return {run}; }
template <class T> T pass(T value, const Guard&) { return value; }
)";
}

} // namespace unwindle::mutation
