#include "reports/render/lifetimes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

namespace unwindle::render {

namespace {

/// `A@1` of `A@1{7}(2)`.
llvm::StringRef receiverIn(llvm::StringRef token) {
  return token.take_until([](char each) { return each == '(' || each == '{'; });
}

/// The `@1` by which a trace knows an object, or the name of its class if it has no number.
llvm::StringRef identityOf(llvm::StringRef name) {
  return name.contains('@') ? name.substr(name.rfind('@')) : name;
}

} // namespace

std::vector<Life> livesIn(std::span<const std::string> trace, std::span<const std::string> other) {
  auto isClass = [&](llvm::StringRef name) {
    auto destroys = [&](llvm::StringRef token) {
      return token.consume_front("~") && receiverIn(token) == name;
    };
    return name.contains('@') || llvm::any_of(trace, destroys) || llvm::any_of(other, destroys);
  };
  std::vector<Life> lives;
  auto end = [&](llvm::StringRef name, size_t at) {
    auto isIt = [&](const Life& life) { return identityOf(life.name) == identityOf(name); };
    auto newestFirst = llvm::reverse(lives);
    auto life = llvm::find_if(newestFirst,
                              [&](const Life& each) { return isIt(each) && each.deaths.empty(); });
    if (life == newestFirst.end())
      life = llvm::find_if(newestFirst, isIt);
    if (life == newestFirst.end())
      lives.push_back({name.str(), std::nullopt, {at}});
    else
      life->deaths.push_back(at);
  };
  for (size_t at = 0; at < trace.size(); ++at) {
    llvm::StringRef token = trace[at];
    llvm::StringRef receiver = receiverIn(token);
    bool throws = at + 1 < trace.size() && receiverIn(trace[at + 1]) == "throw";
    llvm::StringRef result = token.rsplit(')').second;
    if (receiver.consume_front("~"))
      end(receiver, at);
    else if (receiver.contains("operator delete"))
      end("storage", at);
    else if (throws)
      continue;
    else if (receiver.contains("operator new") && result != "=null")
      lives.push_back({"storage", at});
    else if (result.starts_with("@"))
      lives.push_back({(receiver + "()" + result).str(), at});
    else if (isClass(receiver))
      lives.push_back({receiver.str(), at});
  }
  return lives;
}

} // namespace unwindle::render
