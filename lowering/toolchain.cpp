// Preprocessing, compiling and linking with the compiler under test.

#include "lowering/compiler.h"
#include "lowering/diagnostics.h"
#include "oracle/conditions.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::lowering {

namespace {

/// A copy of the source is compiled, under its own name and with its own folder's headers.
Flags commandToRead(const Toolchain& toolchain, const Source& source,
                    const TemporaryFolder& folder) {
  std::string name;
  for (unsigned char byte : source.path)
    name += llvm::isPrint(byte) && byte != '"' && byte != '\\' && byte != '?'
                ? std::string(1, byte)
                : fmt::format("\\{:03o}", byte);
  std::string copy = folder / "case.cpp";
  writeFile(copy, fmt::format("#line 1 \"{}\"\n{}\n", name, source.text));
  Flags command = toolchain.command;
  llvm::append_values(command, "-w", "-iquote",
                      std::filesystem::absolute(source.path).parent_path().string(), copy);
  if (toolchain.family == Family::Clang)
    command.emplace_back("-fno-crash-diagnostics");
  return command;
}

std::string markerFor(size_t index) { return fmt::format("__unwindle_taken_{}_", index); }

} // namespace

std::variant<std::string, Failure> Toolchain::decideConditions(const Source& source) const {
  std::vector<Condition> conditions = conditionsOf(source.text);
  if (conditions.empty())
    return source.text;
  Source marked = source;
  for (size_t index = conditions.size(); index-- != 0;)
    marked.text.insert(conditions[index].end, "\n" + markerFor(index) + " ");
  TemporaryFolder folder;
  Flags preprocess = commandToRead(*this, marked, folder);
  preprocess.emplace_back("-E");
  Outcome outcome = run({preprocess, {}, folder.path()});
  if (!outcome.succeeded()) {
    // The markers shift the lines, so the message comes from the source as it is.
    Flags plain = commandToRead(*this, source, folder);
    plain.emplace_back("-E");
    return classify(run({plain, {}, folder.path()}));
  }

  std::string text = source.text;
  for (auto [index, condition] : llvm::enumerate(conditions)) {
    bool isTaken = llvm::StringRef(outcome.output).contains(markerFor(index));
    std::string answer = fmt::format("{} {:d}", condition.isElif ? "elif" : "if", isTaken);
    std::replace_if(
        text.begin() + condition.begin, text.begin() + condition.end,
        [](char character) { return character != '\n'; }, ' ');
    text.replace(condition.begin, answer.size(), answer);
  }
  return text;
}

std::optional<Failure> Toolchain::compile(const Source& source, const TemporaryFolder& folder,
                                          const std::string& object) const {
  Flags arguments = commandToRead(*this, source, folder);
  llvm::append_values(arguments, "-c", "-o", object);
  std::filesystem::remove(object);
  Outcome outcome = run({arguments, {}, folder.path()});
  if (!outcome.succeeded())
    return classify(outcome);
  if (!std::filesystem::exists(object))
    return Failure{Failure::Kind::NoAnswer, "it wrote no object file"};
  return std::nullopt;
}

Outcome Toolchain::link(const Flags& inputs, const TemporaryFolder& folder,
                        const std::string& program) const {
  Flags arguments = command;
  // The runtime watches the case's calls into the libraries, and must not see their own.
  std::erase_if(arguments, [](llvm::StringRef flag) { return flag.starts_with("-static"); });
  llvm::append_values(arguments, "-w", "-x", "none", "-o", program);
  llvm::append_range(arguments, inputs);
  // A C driver does not add the C++ library itself.
  arguments.emplace_back(llvm::is_contained(command, "-stdlib=libc++") ? "-lc++" : "-lstdc++");
  return run({arguments, {}, folder.path()});
}

} // namespace unwindle::lowering
