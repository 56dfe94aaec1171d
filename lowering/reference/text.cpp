#include "lowering/reference/text.h"

#include <llvm/ADT/StringExtras.h>

namespace unwindle::reference {

using core::Type;

namespace {

std::string escaped(std::string_view bytes) {
  std::string text;
  for (char byte : bytes)
    text += llvm::isPrint(byte) && byte != '"' && byte != '\\'
                ? std::string(1, byte)
                : fmt::format("\\{:02X}", static_cast<unsigned char>(byte));
  return '"' + text + '"';
}

} // namespace

std::string_view typeName(Type type) {
  static constexpr std::string_view names[] = {"i1",  "i8",  "i8",  "i16",   "i16",    "i32",
                                               "i32", "i64", "i64", "float", "double", "ptr"};
  return names[core::indexOf(type)];
}

std::string_view typeName(std::optional<Type> result) {
  return result ? typeName(*result) : "void";
}

std::string constantText(Type type, core::Value value) {
  if (type == Type::Bool)
    return value != 0 ? "true" : "false";
  if (type == Type::Ptr)
    return value == 0 ? "null" : fmt::format("inttoptr (i64 {} to ptr)", value);
  value = core::fromBits(type, core::toBits(type, value));
  return core::isFloating(type) ? fmt::format("0x{:016X}", value)
                                : std::to_string(static_cast<int64_t>(value));
}

std::string globalName(std::string_view symbol) { return '@' + escaped(symbol); }
std::string localName(std::string_view name) { return '%' + escaped(name); }
std::string bytesText(std::string_view bytes) { return 'c' + escaped(bytes); }

std::string offsetAddress(const std::string& address, core::Value offset) {
  return offset == 0 ? address
                     : fmt::format("getelementptr (i8, ptr {}, i64 {})", address,
                                   static_cast<int64_t>(offset));
}

std::string globalDefinition(const core::Global& global, core::Platform platform,
                             llvm::function_ref<std::string(const core::Operand&)> addressOf) {
  std::vector<std::string> types;
  std::vector<std::string> values;
  uint32_t done = 0;
  auto addRun = [&](uint32_t size, const std::string& contents) {
    types.push_back(fmt::format("[{} x i8]", size));
    values.push_back(types.back() + " " + contents);
    done += size;
  };
  auto fillUpTo = [&](uint32_t end) {
    if (llvm::StringRef bytes = llvm::StringRef(global.bytes).slice(done, end); !bytes.empty())
      addRun(bytes.size(), bytesText(bytes));
    if (done < end)
      addRun(end - done, "zeroinitializer");
  };
  std::vector<core::Relocation> relocations = global.relocations;
  std::ranges::sort(relocations, {}, &core::Relocation::offset);
  for (const auto& [offset, target] : relocations) {
    if (offset < done)
      continue;
    fillUpTo(offset);
    types.emplace_back("ptr");
    values.push_back("ptr " + addressOf(target));
    done += core::pointerSizeOn(platform);
  }
  fillUpTo(std::max(global.size, 1U));
  return fmt::format("{} <{{ {} }}> <{{ {} }}>, align {}",
                     global.readOnly && !global.callee ? "constant" : "global",
                     llvm::join(types, ", "), llvm::join(values, ", "), global.alignment);
}

void Text::add(const std::string& instruction) { current += "  " + instruction + "\n"; }

std::string Text::name(const std::string& instruction) {
  std::string local = fmt::format("%value.{}", ++count);
  add(local + " = " + instruction);
  return local;
}

void Text::begin(const std::string& label) { current += label + ":\n"; }

std::string Text::newLabel(std::string_view purpose) {
  return fmt::format("{}.{}", purpose, ++count);
}

void Text::aside(const std::string& label, llvm::function_ref<void()> contents) {
  if (!defined.insert(label).second)
    return;
  std::string interrupted = std::exchange(current, {});
  begin(label);
  contents();
  asides += std::exchange(current, std::move(interrupted));
}

const std::string& Text::inEntry(const std::string& local, const std::string& instruction) {
  auto [known, isNew] = defined.insert(local);
  if (isNew)
    entry += fmt::format("  {} = {}\n", local, instruction);
  return *known;
}

std::string Text::storage(const std::string& local, uint64_t size, uint64_t alignment) {
  return inEntry(local,
                 fmt::format("alloca [{} x i8], align {}", std::max<uint64_t>(size, 1), alignment));
}

std::string Text::offset(const std::string& address, int64_t bytes) {
  return bytes == 0 ? address : value("getelementptr i8, ptr {}, i64 {}", address, bytes);
}

std::string Text::finish(const std::string& header, const std::string& prologue) const {
  return fmt::format("{} {{\nentry:\n{}{}  br label %start\nstart:\n{}{}}}\n", header, entry,
                     prologue, current, asides);
}

std::string plainCall(Text& text, std::string_view result, const std::string& call) {
  if (!result.ends_with("void"))
    return text.value("call {} {}", result, call);
  text.line("call void {}", call);
  return "";
}

} // namespace unwindle::reference
