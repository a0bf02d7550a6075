#include "freesig/combinatorics/notation.hpp"

#include <fmt/format.h>

namespace freesig {

std::string write_sum(const std::vector<Summand>& terms, Notation notation) {
  const bool latex = notation == Notation::latex;
  std::string sum;
  for (const auto& [coefficient, factor] : terms) {
    if (coefficient.is_zero()) {
      continue;
    }
    if (sum.empty()) {
      sum = coefficient < 0 ? "-" : "";
    } else {
      sum += coefficient < 0 ? " - " : " + ";
    }
    const Rational size = abs(coefficient);
    if (size != 1 || factor.empty()) {
      sum += latex && size.denominator() != 1
                 ? fmt::format(R"(\frac{{{}}}{{{}}})", size.numerator().to_string(),
                               size.denominator().to_string())
                 : size.to_string();
      sum += factor.empty() ? "" : (latex ? " " : "*");
    }
    sum += factor;
  }
  return sum.empty() ? "0" : sum;
}

std::string write_levels(const std::vector<std::string>& formulas, std::string_view name,
                         Notation notation) {
  std::vector<std::string> lines;
  lines.reserve(formulas.size());
  for (const std::string& formula : formulas) {
    lines.push_back(notation == Notation::latex
                        ? fmt::format("{}_{{{}}} &= {}", name, lines.size(), formula)
                        : fmt::format("{}\t{}", lines.size(), formula));
  }
  return notation == Notation::latex ? write_aligned(lines)
                                     : fmt::format("{}", fmt::join(lines, "\n"));
}

std::string write_aligned(const std::vector<std::string>& lines) {
  return fmt::format("\\begin{{aligned}}\n{}\n\\end{{aligned}}", fmt::join(lines, " \\\\\n"));
}

}  // namespace freesig
