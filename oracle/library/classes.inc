// Models of the members that libstdc++ declares in its headers and defines in its binary. This is
// read after the case, so it uses only reserved names, which no macro of the case can change.
#pragma clang system_header

#if __cplusplus >= 201103L
#define __UNWINDLE_NOTHROW noexcept
#else
#define __UNWINDLE_NOTHROW throw()
#endif

namespace std {

#ifdef __EXCEPTION_H
exception::~exception() __UNWINDLE_NOTHROW {}
const char* exception::what() const __UNWINDLE_NOTHROW { return "std::exception"; }
#endif

#if defined __GLIBCXX__ && defined __EXCEPTION__
bad_exception::~bad_exception() __UNWINDLE_NOTHROW {}
const char* bad_exception::what() const __UNWINDLE_NOTHROW { return "std::bad_exception"; }
#endif

#if defined __GLIBCXX__ && defined _NEW
bad_alloc::~bad_alloc() __UNWINDLE_NOTHROW {}
const char* bad_alloc::what() const __UNWINDLE_NOTHROW { return "std::bad_alloc"; }
#endif

#if defined __GLIBCXX__ && defined _NEW && __cplusplus >= 201103L
bad_array_new_length::~bad_array_new_length() __UNWINDLE_NOTHROW {}
const char* bad_array_new_length::what() const __UNWINDLE_NOTHROW { return "std::bad_array_new_length"; }
#endif

#if defined __GLIBCXX__ && defined _TYPEINFO
bad_cast::~bad_cast() __UNWINDLE_NOTHROW {}
const char* bad_cast::what() const __UNWINDLE_NOTHROW { return "std::bad_cast"; }
bad_typeid::~bad_typeid() __UNWINDLE_NOTHROW {}
const char* bad_typeid::what() const __UNWINDLE_NOTHROW { return "std::bad_typeid"; }
#endif

#ifdef _EXCEPTION_PTR_H
__exception_ptr::exception_ptr::exception_ptr(void* __object) noexcept
    : _M_exception_object(__object) {
  if (__object)
    _M_addref();
}
void __exception_ptr::exception_ptr::_M_addref() noexcept {
  __unwindle_core_retain_exception(_M_exception_object);
}
void __exception_ptr::exception_ptr::_M_release() noexcept {
  __unwindle_core_release_exception(_M_exception_object);
}
exception_ptr current_exception() noexcept {
  return exception_ptr(__unwindle_core_current_exception());
}
void rethrow_exception(exception_ptr __pointer) {
  __unwindle_core_rethrow_exception(__pointer._M_exception_object);
  __builtin_unreachable();
}
#endif

#ifdef _GLIBCXX_NESTED_EXCEPTION_H
nested_exception::~nested_exception() noexcept {}
#endif

#if defined _GLIBCXX_STDEXCEPT && __cplusplus >= 201103L
// A count of the owners lies before the characters.
__cow_string::__cow_string(const char* __text, size_t __size) {
  ptrdiff_t* __count = static_cast<ptrdiff_t*>(::operator new(24 + __size + 1)) + 2;
  char* __copy = reinterpret_cast<char*>(__count + 1);
  *__count = 1;
  __builtin_memcpy(__copy, __text, __size);
  __copy[__size] = 0;
  _M_p = __copy;
}
__cow_string::__cow_string(const __cow_string& __other) noexcept : _M_p(__other._M_p) {
  if (_M_p)
    ++((ptrdiff_t*)_M_p)[-1];
}
__cow_string::~__cow_string() {
  if (_M_p && --((ptrdiff_t*)_M_p)[-1] == 0)
    ::operator delete((ptrdiff_t*)_M_p - 3);
}

// [lib.types.movedfrom]
static void __leave(__cow_string& __moved) {
  if (__moved._M_p)
    --((ptrdiff_t*)__moved._M_p)[-1];
  __moved._M_p = nullptr;
}
static const char* __textOf(const __cow_string& __message) {
  if (!__message._M_p)
    __unwindle_unsupported("the text of an exception that was moved from");
  return __message._M_p;
}

#define __UNWINDLE_ERROR(_Error)                                                                   \
  _Error::_Error(const char* __text) : _M_msg(__text, __builtin_strlen(__text)) {}                 \
  _Error::_Error(const string& __text) : _M_msg(__text.data(), __text.size()) {}                   \
  _Error::_Error(const _Error& __other) noexcept : _M_msg(__other._M_msg) {}                       \
  _Error::_Error(_Error&& __other) noexcept : _M_msg(__other._M_msg) { __leave(__other._M_msg); }  \
  _Error::~_Error() noexcept {}                                                                    \
  const char* _Error::what() const noexcept { return __textOf(_M_msg); }
__UNWINDLE_ERROR(logic_error)
__UNWINDLE_ERROR(runtime_error)

#define __UNWINDLE_DERIVED_ERROR(_Error, _Base)                                                    \
  _Error::_Error(const char* __text) : _Base(__text) {}                                            \
  _Error::_Error(const string& __text) : _Base(__text) {}                                          \
  _Error::~_Error() noexcept {}
__UNWINDLE_DERIVED_ERROR(domain_error, logic_error)
__UNWINDLE_DERIVED_ERROR(invalid_argument, logic_error)
__UNWINDLE_DERIVED_ERROR(length_error, logic_error)
__UNWINDLE_DERIVED_ERROR(out_of_range, logic_error)
__UNWINDLE_DERIVED_ERROR(range_error, runtime_error)
__UNWINDLE_DERIVED_ERROR(overflow_error, runtime_error)
__UNWINDLE_DERIVED_ERROR(underflow_error, runtime_error)
#endif

} // namespace std

#if defined __GLIBCXX__ && defined __cpp_exceptions
namespace __unwindle {
namespace model {

#ifdef __EXCEPTION__
inline void throw_bad_exception() { throw std::bad_exception(); }
#endif

#if defined _NEW && __cplusplus >= 201103L
inline void throw_bad_length() { throw std::bad_array_new_length(); }
#endif

#ifdef _TYPEINFO
inline void throw_bad_typeid() { throw std::bad_typeid(); }
inline void throw_bad_cast() { throw std::bad_cast(); }
#endif

} // namespace model
} // namespace __unwindle
#endif
