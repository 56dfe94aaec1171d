// <stdio.h>, for integers and text. The oracle refuses other conversions on this target.

#include "harness/targets/wasm/runtime/system.h"

#include <cstdio>
#include <cstring>
#include <stdarg.h> // NOLINT(modernize-deprecated-headers)

using namespace unwindle::runtime;

namespace {

class Printer {
public:
  Printer(const char* format, va_list arguments) : rest(format), arguments(arguments) {}

  int print() {
    while (*rest != 0)
      takes('%') && *rest != '%' ? convert() : put(rest++, 1);
    return count;
  }

private:
  bool takes(char character) {
    bool isNext = *rest == character;
    rest += isNext ? 1 : 0;
    return isNext;
  }

  void put(const char* text, int size) {
    writeOutput(text, size);
    count += size;
  }

  void repeat(char character, int times) {
    for (; times > 0; --times)
      put(&character, 1);
  }

  int number() {
    int value = takes('*') ? va_arg(arguments, int) : 0;
    for (; *rest >= '0' && *rest <= '9'; ++rest)
      value = (10 * value) + (*rest - '0');
    return value;
  }

  void convert() {
    flags = {};
    for (const char* before = nullptr; before != rest;) {
      before = rest;
      flags.left |= takes('-');
      flags.plus |= takes('+');
      flags.space |= takes(' ');
      flags.alternate |= takes('#');
      flags.zeros |= takes('0');
    }
    width = number();
    flags.left |= width < 0;
    width = width < 0 ? -width : width;
    precision = takes('.') ? number() : -1;
    int bits = 32;
    while (takes('h'))
      bits /= 2;
    if (takes('j') || ((takes('l') || takes('z') || takes('t')) && takes('l')))
      bits = 64;
    char letter = *rest++;
    if (letter == 's') {
      const char* text = va_arg(arguments, const char*);
      putField("", 0, text, strnlen(text, precision));
    } else if (letter == 'c') {
      auto character = static_cast<char>(va_arg(arguments, int));
      putField("", 0, &character, 1);
    } else {
      putInteger(letter, bits);
    }
  }

  void putInteger(char letter, int bits) {
    uint64_t value = (bits == 64 ? va_arg(arguments, uint64_t) : va_arg(arguments, uint32_t))
                     << (64 - bits);
    bool isSigned = letter == 'd' || letter == 'i';
    bool isNegative = isSigned && static_cast<int64_t>(value) < 0;
    value = (isNegative ? -value : value) >> (64 - bits);
    bool isHexadecimal = letter == 'x' || letter == 'X';
    const char* prefix = isNegative ? "-" : "";
    if (isSigned && !isNegative && (flags.plus || flags.space))
      prefix = flags.plus ? "+" : " ";
    if (isHexadecimal && flags.alternate && value != 0)
      prefix = letter == 'x' ? "0x" : "0X";
    unsigned base = letter == 'o' ? 8 : 10;
    base = isHexadecimal ? 16 : base;
    char digits[24];
    int size = 0;
    for (; value != 0; value /= base)
      digits[sizeof digits - ++size] =
          (letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    int zeros = (precision < 0 ? 1 : precision) - size;
    if (int fill = width - size - static_cast<int>(strlen(prefix));
        flags.zeros && !flags.left && precision < 0 && fill > zeros)
      zeros = fill;
    int least = letter == 'o' && flags.alternate ? 1 : 0;
    putField(prefix, zeros < least ? least : zeros, digits + sizeof digits - size, size);
  }

  void putField(const char* prefix, int zeros, const char* text, int size) {
    auto prefixSize = static_cast<int>(strlen(prefix));
    int padding = width - prefixSize - zeros - size;
    repeat(' ', flags.left ? 0 : padding);
    put(prefix, prefixSize);
    repeat('0', zeros);
    put(text, size);
    repeat(' ', flags.left ? padding : 0);
  }

  const char* rest;
  va_list arguments;
  int count = 0;
  struct {
    bool left, plus, space, alternate, zeros;
  } flags{};
  int width = 0;
  int precision = -1;
};

} // namespace

// Both streams go to one place.
extern "C" {

FILE* __acrt_iob_func(unsigned number) { return __builtin_bit_cast(FILE*, number); }

int printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  return Printer(format, arguments).print();
}

int fprintf(FILE* /*stream*/, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  return Printer(format, arguments).print();
}

size_t fwrite(const void* bytes, size_t size, size_t count, FILE* /*stream*/) {
  writeOutput(bytes, size * count);
  return size == 0 ? 0 : count;
}

int puts(const char* text) { return printf("%s\n", text); }
int fputs(const char* text, FILE* /*stream*/) { return printf("%s", text) >= 0 ? 1 : EOF; }
int putchar(int character) { return printf("%c", character) == 1 ? character & 0xff : EOF; }
int fputc(int character, FILE* /*stream*/) { return putchar(character); }
int putc(int character, FILE* /*stream*/) { return putchar(character); }
int fflush(FILE* /*stream*/) { return 0; }
void setbuf(FILE* /*stream*/, char* /*buffer*/) {}
int setvbuf(FILE* /*stream*/, char* /*buffer*/, int /*mode*/, size_t /*size*/) { return 0; }

} // extern "C"
