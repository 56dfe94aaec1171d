#include "reports/render/alignment.h"

#include <algorithm>

namespace unwindle::render {

std::vector<Pairing> pairUp(std::span<const std::string> expected,
                            std::span<const std::string> observed, size_t before, size_t after) {
  size_t common = std::ranges::mismatch(expected, observed).in1 - expected.begin();
  size_t start = common > before + 2 ? common - before : 0;
  auto window = [&](std::span<const std::string> tokens) {
    return tokens.subspan(start, std::min(tokens.size(), common + (3 * after)) - start);
  };
  std::span top = window(expected);
  std::span bottom = window(observed);
  // The lengths of the longest common subsequences of each pair of suffixes.
  std::vector shared(top.size() + 1, std::vector<size_t>(bottom.size() + 1));
  for (size_t i = top.size(); i-- != 0;)
    for (size_t j = bottom.size(); j-- != 0;)
      shared[i][j] = top[i] == bottom[j] ? shared[i + 1][j + 1] + 1
                                         : std::max(shared[i + 1][j], shared[i][j + 1]);

  std::vector<Pairing> pairs;
  size_t i = 0;
  size_t j = 0;
  while (start + pairs.size() < common + after && (i < top.size() || j < bottom.size())) {
    bool both = i < top.size() && j < bottom.size() &&
                (top[i] == bottom[j] || shared[i][j] == shared[i + 1][j + 1]);
    bool onlyTop =
        !both && i < top.size() && (j == bottom.size() || shared[i][j] == shared[i + 1][j]);
    Pairing& pair = pairs.emplace_back();
    if (both || onlyTop)
      pair.expected = start + i++;
    if (!onlyTop)
      pair.observed = start + j++;
  }
  return pairs;
}

} // namespace unwindle::render
