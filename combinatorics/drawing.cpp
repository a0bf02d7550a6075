#include "freesig/combinatorics/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "freesig/combinatorics/generations.hpp"
#include "freesig/core/limits.hpp"

namespace freesig {
namespace {

constexpr std::array generation_colours{"#dc4a3d", "#2f7ed8", "#1f9d61", "#d98e04",
                                        "#9a62d6", "#14a6b5", "#d65aa3", "#808a95"};
constexpr std::size_t grid_gap = 16;
constexpr std::size_t sheet_width = 900;

std::string in_colour(std::size_t generation, const std::string& elements) {
  const std::size_t index = (generation - 1) % generation_colours.size();
  return fmt::format(R"(<g class="c{}" color="{}" fill="currentColor">{}</g>)", index,
                     generation_colours.at(index), elements);
}

std::string dot_at(std::size_t x, std::size_t y) {
  return fmt::format(R"(<circle cx="{}" cy="{}" r="2.5"/>)", x, y);
}

std::string stroke_of(const std::string& outline) {
  return fmt::format(R"(<path fill="none" stroke="currentColor" stroke-width="2" d="{}"/>)",
                     outline);
}

}  // namespace

std::string Figure::svg(bool standalone) const {
  return fmt::format(
      R"(<svg{0} role="img" aria-label="{1}" width="{2}" viewBox="0 0 {2} {3}">{4}</svg>)",
      standalone ? fmt::format(R"( xmlns="http://www.w3.org/2000/svg" height="{}")", height) : "",
      label, width, height, elements);
}

Figure arc_diagram(const DyckWord& word) {
  const Pairing partners = to_pairing(word);
  const std::vector<std::size_t> generation = generations(word);
  const std::size_t floor = word.size() * grid_gap * 3 / 8;
  Figure figure{grid_gap * std::max<std::size_t>(word.size(), 1), floor + 25, word.text()};
  for (std::size_t i = 0; i < word.size(); ++i) {
    const std::size_t x = grid_gap / 2 + grid_gap * i;
    std::string elements = dot_at(x, floor);
    if (partners[i] > i) {
      const std::size_t span = grid_gap * (partners[i] - i);
      elements += stroke_of(
          fmt::format("M{} {}a{} {} 0 0 1 {} 0", x, floor, span / 2, span * 3 / 8 + 2, span));
    }
    elements += fmt::format(
        R"(<text class="word" x="{}" y="{}" text-anchor="middle" font-family="monospace">{}</text>)",
        x, floor + 19, word.text()[i]);
    figure.elements += in_colour(generation[i], elements);
  }
  return figure;
}

// A vertex stands over the middle of its pair of parentheses.
Figure tree_diagram(const DyckWord& word) {
  const Pairing partners = to_pairing(word);
  const std::vector<std::size_t> generation = generations(word);
  const std::size_t floor = word.size() / 2 * grid_gap + grid_gap / 2;
  const std::size_t width = grid_gap * std::max<std::size_t>(word.size(), 1);
  Figure figure{width, floor + grid_gap / 2, word.text(),
                fmt::format(R"(<g fill="gray">{}</g>)", dot_at(width / 2, floor))};
  std::vector<std::size_t> ancestors{width / 2};
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (!word.opens(i)) {
      ancestors.pop_back();
      continue;
    }
    const std::size_t x = grid_gap * (i + partners[i] + 1) / 2;
    const std::size_t y = floor - grid_gap * ancestors.size();
    figure.elements +=
        in_colour(generation[i],
                  stroke_of(fmt::format("M{} {}L{} {}", ancestors.back(), y + grid_gap, x, y)) +
                      dot_at(x, y));
    ancestors.push_back(x);
  }
  return figure;
}

Figure sheet(std::span<const DyckWord> words, Figure (*draw)(const DyckWord&)) {
  require_at_most(static_cast<double>(words.size()), 5000, "the number of figures in a drawing");
  std::vector<Figure> figures(words.size());
  std::ranges::transform(words, figures.begin(), draw);
  Figure whole{.label = fmt::format("{} figures", words.size())};
  for (auto first = figures.begin(); first != figures.end();) {
    auto last = first;
    std::size_t tallest = 0;
    for (std::size_t used = 0; last != figures.end() && used < sheet_width; ++last) {
      used += last->width + 2 * grid_gap;
      tallest = std::max(tallest, last->height);
    }
    whole.height += tallest + grid_gap;
    for (std::size_t x = grid_gap; first != last; x += first++->width + 2 * grid_gap) {
      whole.elements += fmt::format("\n<g transform=\"translate({} {})\"><title>{}</title>{}</g>",
                                    x, whole.height - first->height, first->label, first->elements);
      whole.width = std::max(whole.width, x + first->width + grid_gap);
    }
  }
  return whole;
}

}  // namespace freesig
