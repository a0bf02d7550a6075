#include "freesig/combinatorics/expansion.hpp"

#include <fmt/format.h>

#include <limits>
#include <span>

#include "freesig/combinatorics/drawing.hpp"
#include "freesig/combinatorics/generations.hpp"
#include "freesig/core/error.hpp"

namespace freesig {
namespace {

std::string integral_text(const ExpansionTerm& term, Notation notation) {
  const bool latex = notation == Notation::latex;
  const auto time = [&](std::size_t i) {
    return i == 0 ? "s" : fmt::format(fmt::runtime(latex ? "t_{{{}}}" : "t{}"), i);
  };
  std::string text = term.sign() < 0 ? "- " : "+ ";
  text += latex ? fmt::format(R"(\int_{{\Delta^{{{}}}[s,t]}})", term.word.size()) : "int";
  for (const auto& [from, to] : term.kernels()) {
    text += fmt::format(" K({},{})", time(from), time(to));
  }
  for (const auto& [i, j] : term.pairs()) {
    text += latex ? fmt::format(R"( \langle dx_{{{}}}, dx_{{{}}} \rangle)", time(i), time(j))
                  : fmt::format(" <dx{},dx{}>", i, j);
  }
  return text;
}

}  // namespace

std::vector<ExpansionTerm::Times> ExpansionTerm::kernels() const {
  std::vector<Times> list;
  if (is_remainder) {
    for (const std::size_t position : newest_positions(word)) {
      list.emplace_back(position, position + 1);
    }
  }
  return list;
}

Expansion expand_kernel(std::size_t generation, std::optional<int> level) {
  if (generation == 0) {
    throw InputError("the expansion starts at generation 1, which is the equation itself");
  }
  if (level && *level < 0) {
    throw InputError(fmt::format("the level must be at least 0, not {}", *level));
  }
  std::vector<std::vector<DyckWord>> words =
      words_by_generation(generation, level ? *level / 2 : std::numeric_limits<std::size_t>::max());
  Expansion expansion{generation, level};
  for (std::size_t g = 0; g < words.size(); ++g) {
    for (DyckWord& word : words[g]) {
      expansion.terms.push_back({std::move(word), g, g == generation});
    }
  }
  return expansion;
}

std::string write(const Expansion& expansion, Notation notation) {
  const bool latex = notation == Notation::latex;
  std::vector<std::string> lines{latex ? "K(s,t) = {}& 1" : "K(s,t) = 1"};
  for (const ExpansionTerm& term : std::span(expansion.terms).subspan(1)) {
    const std::string integral = integral_text(term, notation);
    lines.push_back(latex ? "& " + integral
                          : fmt::format("  {}\t{}[{}]", integral, term.is_remainder ? 'I' : 'S',
                                        term.word.text()));
  }
  if (expansion.level) {
    lines.push_back(fmt::format(
        fmt::runtime(latex ? R"(& + \text{{terms above level {}}})" : "  + terms above level {}"),
        *expansion.level));
  }
  return latex ? write_aligned(lines) : fmt::format("{}", fmt::join(lines, "\n"));
}

std::string to_svg(const Expansion& expansion) {
  std::vector<DyckWord> words;
  for (const ExpansionTerm& term : std::span(expansion.terms).subspan(1)) {
    words.push_back(term.word);
  }
  return sheet(words, arc_diagram).svg(true);
}

}  // namespace freesig
