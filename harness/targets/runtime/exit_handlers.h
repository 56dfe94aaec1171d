#pragma once

// The C library's own list of exit handlers would outlive a path.

namespace unwindle::runtime {

/// As static data, it is restored before each path.
class ExitHandlers {
public:
  using Function = void (*)(void*);
  struct Handler {
    Function function;
    void* argument;
    Handler* older;
  };

  /// `storage` has room for one `Handler`.
  void add(void* storage, Function function, void* argument, bool isOfThread) {
    Handler*& newest = isOfThread ? ofThread : ofProgram;
    auto* added = static_cast<Handler*>(storage);
    *added = {function, argument, newest};
    newest = added;
  }

  void runAll() {
    while (ofThread || ofProgram) {
      Handler*& newest = ofThread ? ofThread : ofProgram;
      Handler next = *newest;
      newest = next.older;
      next.function(next.argument);
    }
  }

  /// [except.terminate] holds for whatever leaves one, also where a caller would catch it.
  void runAllBehindWall() noexcept { runAll(); }

private:
  Handler* ofProgram = nullptr;
  Handler* ofThread = nullptr;
};

} // namespace unwindle::runtime
