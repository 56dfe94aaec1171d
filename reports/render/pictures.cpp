#include "reports/render/pictures.h"

#include "reports/render/alignment.h"
#include "reports/render/lifetimes.h"
#include "reports/render/markup.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::render {

namespace {

constexpr size_t stepsAround = 14;
constexpr int labelWidth = 170;
constexpr int stepWidth = 34;
constexpr int rowHeight = 20;
constexpr int headerHeight = 84;
constexpr size_t labelLimit = 18;

std::string text(int x, int y, std::string_view words, std::string_view attributes = "") {
  return fmt::format(R"(<text x="{}" y="{}" {}>{}</text>)", x, y, attributes, escapeMarkup(words));
}

std::string line(int x1, int y1, int x2, int y2, std::string_view style) {
  return fmt::format(R"(<line x1="{}" y1="{}" x2="{}" y2="{}" class="{}"/>)", x1, y1, x2, y2,
                     style);
}

std::string picture(int width, int height, std::string_view label, const std::string& body) {
  return fmt::format(
      R"(<svg role="img" aria-label="{2}" width="{0}" height="{1}" viewBox="0 0 {0} {1}">{3}</svg>)",
      width, height, label, body);
}

class Timeline {
public:
  explicit Timeline(const records::Difference& difference)
      : difference(difference),
        steps(pairUp(difference.expected, difference.observed, stepsAround, stepsAround)) {}

  std::string draw() {
    std::vector<Life> due = livesIn(difference.expected, difference.observed);
    std::vector<Life> seen = livesIn(difference.observed, difference.expected);
    for (const Life& life : due) {
      auto twin = std::ranges::find(seen, life.name, &Life::name);
      // An object whose constructor makes no event is not seen at all if it leaks.
      Life unseen{life.name};
      drawObject(&life, twin != seen.end() ? &*twin : life.birth ? nullptr : &unseen);
      if (twin != seen.end())
        seen.erase(twin);
    }
    for (const Life& life : seen)
      drawObject(nullptr, &life);
    if (bars.empty())
      return "";
    return picture(rightEdge() + 70, y, "Object lifetimes", drawSteps() + bars);
  }

private:
  using Side = std::optional<size_t> Pairing::*;

  int rightEdge() const { return labelWidth + (static_cast<int>(steps.size()) * stepWidth); }

  /// What lies outside the picture is at one of its edges.
  int placeOf(std::optional<size_t> token, Side side) const {
    for (auto [index, step] : llvm::enumerate(steps))
      if (step.*side && step.*side >= token.value_or(0))
        return labelWidth + (static_cast<int>(index) * stepWidth) +
               (step.*side == token ? stepWidth / 2 : 0);
    return rightEdge();
  }

  std::vector<int> placesOf(const Life* life, Side side) const {
    if (!life)
      return {};
    std::vector<int> places{placeOf(life->birth, side)};
    for (size_t death : life->deaths)
      places.push_back(placeOf(death, side));
    return places;
  }

  void drawObject(const Life* due, const Life* seen) {
    std::vector<int> expected = placesOf(due, &Pairing::expected);
    std::vector<int> observed = placesOf(seen, &Pairing::observed);
    std::string name = (due ? due : seen)->name.substr(0, labelLimit);
    if (expected != observed) {
      drawBar(name + " expected", expected, "due");
      drawBar(name + " observed", observed, "wrong");
    } else if (expected.front() != rightEdge() &&
               (expected.size() == 1 || expected.back() != labelWidth)) {
      drawBar(name, expected, "same");
    }
  }

  void drawBar(const std::string& label, const std::vector<int>& places, std::string_view style) {
    bars += text(labelWidth - 8, y + 4, label, R"(text-anchor="end")");
    if (!places.empty())
      bars += line(places[0], y, places.size() == 1 ? rightEdge() : places[1], y,
                   fmt::format("life {}", style));
    if (places.size() == 1)
      bars += text(rightEdge() + 4, y + 4, "lives on");
    for (size_t index = 1; index < places.size(); ++index)
      bars += line(places[index], y - 8, places[index], y + 8, fmt::format("end {}", style));
    y += rowHeight;
  }

  std::string drawSteps() const {
    std::string drawn;
    for (auto [index, step] : llvm::enumerate(steps)) {
      int x = labelWidth + (static_cast<int>(index) * stepWidth) + (stepWidth / 2);
      const std::string& token =
          step.expected ? difference.expected[*step.expected] : difference.observed[*step.observed];
      drawn += line(x, headerHeight - 14, x, y - 8, token.starts_with("throw") ? "throw" : "grid");
      drawn += text(x, headerHeight - 18, token.substr(0, labelLimit - 4),
                    fmt::format("transform=\"rotate(-40 {} {})\"", x, headerHeight - 18));
    }
    return drawn;
  }

  const records::Difference& difference;
  std::vector<Pairing> steps;
  std::string bars;
  int y = headerHeight;
};

} // namespace

std::string drawLifetimes(const records::Difference& difference) {
  return Timeline(difference).draw();
}

std::string drawDiscoveries(const records::Campaign& campaign) {
  constexpr int left = 40;
  constexpr int right = 700;
  constexpr int top = 12;
  constexpr int bottom = 140;
  std::vector<const records::Finding*> inOrder;
  llvm::append_range(inOrder, llvm::make_pointer_range(campaign.findings));
  std::ranges::sort(inOrder, {}, &records::Finding::functionsBefore);
  std::string course = fmt::format("M{} {}", left, bottom);
  std::string dots;
  for (auto [index, finding] : llvm::enumerate(inOrder)) {
    uint64_t x = left + ((right - left) * finding->functionsBefore /
                         std::max<uint64_t>(campaign.functions, 1));
    size_t y = bottom - ((bottom - top) * (index + 1) / inOrder.size());
    course += fmt::format("H{}V{}", x, y);
    dots += fmt::format(R"(<circle cx="{}" cy="{}" r="4" class="{}"><title>{}</title></circle>)", x,
                        y, nameOf(finding->status), escapeMarkup(finding->signature));
  }
  return picture(
      right + 20, bottom + 26, "Findings over time",
      line(left, top, left, bottom, "grid") + line(left, bottom, right, bottom, "grid") +
          fmt::format(R"(<path d="{}H{}"/>)", course, right) + dots +
          text(left - 8, top + 4, std::to_string(inOrder.size()), R"(text-anchor="end")") +
          text(left - 8, bottom + 4, "0", R"(text-anchor="end")") +
          text(right, bottom + 18,
               fmt::format("{} functions, {:.0f} s", campaign.functions, campaign.seconds),
               R"(text-anchor="end")"));
}

} // namespace unwindle::render
