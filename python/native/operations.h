#pragma once

// What the package asks of the C++ code, in terms that need no Python. Records cross as the JSON of
// the command line, so that the two cannot drift apart.

#include "harness/campaign/cluster/cluster.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace unwindle::driver {
class Compiler;
} // namespace unwindle::driver

namespace unwindle::python {

/// Python gets it as `bytes`, since a case need not be valid UTF-8.
struct Bytes {
  std::string value;
};

using Words = std::vector<std::string>;
/// A case's name and text.
using File = std::pair<std::string, std::string>;
/// The budget of paths, the entries, and the one path to follow.
using Choice = std::tuple<uint32_t, Words, std::optional<std::string>>;
/// The entries, CPU seconds for each, a folder for the obligations, and the number of jobs.
using ProofChoice = std::tuple<Words, double, std::string, unsigned>;
/// JSON, and the terminal's text for each record in it.
using Records = std::pair<Bytes, std::vector<Bytes>>;
using Predicate = std::function<bool(Bytes text)>;
using ShowProgress = std::function<void(double seconds, uint64_t functions, uint64_t findings)>;

using Generator = std::function<std::string(uint64_t seed)>;
/// The functions of a `campaign::Cluster`.
using Transport = std::tuple<std::function<void(Bytes, double)>, std::function<unsigned()>,
                             std::function<std::string(Bytes)>>;
using Connect = std::function<Transport(Bytes address)>;

struct Compiler {
  std::shared_ptr<const driver::Compiler> probed;
  std::string family;
  std::string version;
};
using Compilers = std::vector<Compiler>;

Compiler probe(const std::string& command);
Words defaultCommands();

Bytes read(const std::string& path);
Bytes lower(const File& file);
Bytes traces(const File& file, const Choice& choice);
Records check(const std::vector<File>& files, const Compilers& compilers, const Choice& choice,
              unsigned jobs);
Records prove(const File& file, const Compilers& compilers, const ProofChoice& choice);
Records proveRefinement(const File& left, const File& right, const ProofChoice& choice);

Bytes reduce(const File& file, const Compiler& compiler, const Choice& choice,
             const std::string& signature, const Predicate& accepts);
Bytes shrink(const File& file, const Predicate& holds);
Bytes blame(const File& file, const Compiler& compiler, const Choice& choice,
            const std::string& signature);
Bytes bugReport(const File& file, const Compiler& compiler, const Choice& choice,
                const std::string& signature);

// These take the words of a command line. After its findings' texts, a campaign has its own text
// and its folder.
Bytes generate(const Words& words);
Records fuzz(const Words& words, const Generator& generator,
             const std::optional<Transport>& transport, const ShowProgress& showProgress);
Records report(const Words& words);
int execute(const Words& words, const Connect& connect);

campaign::Worker takeUp(const std::string& terms);
Bytes serve(const campaign::Worker& worker, const std::string& request);

} // namespace unwindle::python
