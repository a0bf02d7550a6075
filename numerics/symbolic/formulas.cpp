// The kernels' series and the schemes, in symbolic inner products.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "freesig/combinatorics/word.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/text.hpp"
#include "freesig/numerics/schemes/over_ring.hpp"
#include "freesig/numerics/symbolic.hpp"
#include "freesig/numerics/symbolic/graded.hpp"

namespace freesig::symbolic {
namespace {

constexpr std::array<std::string_view, 3> scheme_names{"explicit", "implicit", "trapezoid"};
constexpr int highest_formula_level = 60;
constexpr double most_formula_terms = 50'000;

/// The variables G[i, j]. Within one path, G[j, i] is G[i, j].
class ProductSymbols {
 public:
  ProductSymbols(std::size_t rows, std::size_t columns, bool symmetric) {
    if (rows == 0 || columns == 0) {
      throw InputError("a symbolic path needs at least one step");
    }
    const auto count = static_cast<double>(rows) * (symmetric ? (static_cast<double>(rows) + 1) / 2
                                                              : static_cast<double>(columns));
    require_at_most(count, Multivariate::max_variables, "the number of symbolic inner products");
    indices_ = {rows, columns};
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        if (symmetric && j < i) {
          indices_(i, j) = indices_(j, i);
        } else {
          indices_(i, j) = names_.size();
          names_.emplace_back(i + 1, j + 1);
        }
      }
    }
  }

  [[nodiscard]] std::size_t index(std::size_t i, std::size_t j) const { return indices_(i, j); }
  [[nodiscard]] Multivariate operator()(std::size_t i, std::size_t j) const {
    return Multivariate::variable(index(i, j));
  }

  /// For a formula to this level, which has this degree in the variables.
  void require_room(int level, int degree) const {
    if (level < 0) {
      throw InputError(fmt::format("the level must be at least 0, not {}", level));
    }
    require_at_most(level, highest_formula_level, "the level of a symbolic formula");
    require_at_most(binomial(names_.size() + degree, degree).to_double(), most_formula_terms,
                    "the number of monomials at this level and number of steps");
  }

  [[nodiscard]] std::vector<ProductTerm> terms_of(const Multivariate& polynomial) const {
    std::vector<ProductTerm> terms;
    for (const auto& [coefficient, powers] : polynomial.monomials()) {
      ProductTerm& term = terms.emplace_back(ProductTerm{coefficient, {}});
      for (std::size_t k = 0; k < names_.size(); ++k) {
        if (powers.at(k) > 0) {
          term.factors.push_back({names_[k].first, names_[k].second, powers.at(k)});
        }
      }
    }
    return terms;
  }

 private:
  Matrix<std::size_t> indices_;
  std::vector<std::pair<std::size_t, std::size_t>> names_;
};

/// The terms of a level of a signature, as a product of exponentials: each ascending word of steps,
/// over the factorials of its multiplicities.
std::vector<std::pair<Word, Rational>> step_words(std::size_t steps, int length) {
  std::vector<std::pair<Word, Rational>> words{{{}, 1}};
  for (int m = 0; m < length; ++m) {
    std::vector<std::pair<Word, Rational>> longer;
    for (const auto& [word, weight] : words) {
      for (int step = word.empty() ? 0 : word.back(); std::cmp_less(step, steps); ++step) {
        longer.emplace_back(concatenated(word, {step}),
                            weight / (std::ranges::count(word, step) + 1));
      }
    }
    words = std::move(longer);
  }
  return words;
}

/// Eq 40 for letters that are correlated by G, with the sign of eq 38.
const Multivariate& signed_moment(const Word& word, const ProductSymbols& product,
                                  std::map<Word, Multivariate>& known) {
  const auto [entry, is_new] = known.try_emplace(word, word.empty() ? 1 : 0);
  for (std::ptrdiff_t k = 0; is_new && k < std::ssize(word); k += 2) {
    entry->second -= product(word[k], word.back()) *
                     signed_moment({word.begin(), word.begin() + k}, product, known) *
                     signed_moment({word.begin() + k + 1, word.end() - 1}, product, known);
  }
  return entry->second;
}

}  // namespace

Formula sd_formula(std::size_t steps, int level) {
  const ProductSymbols product(steps, steps, true);
  product.require_room(level, level / 2);
  std::map<Word, Multivariate> known;
  Formula levels(level + 1);
  for (int m = 0; m <= level; m += 2) {
    Multivariate sum;
    for (const auto& [word, weight] : step_words(steps, m)) {
      add_product(sum, weight, signed_moment(word, product, known));
    }
    levels[m] = product.terms_of(sum);
  }
  return levels;
}

Formula sig_formula(std::size_t x_steps, std::size_t y_steps, int level) {
  const ProductSymbols product(x_steps, y_steps, false);
  product.require_room(level, level);
  Formula levels;
  for (int m = 0; m <= level; ++m) {
    const auto y_words = step_words(y_steps, m);
    Multivariate sum;
    for (const auto& [x_word, x_weight] : step_words(x_steps, m)) {
      Multivariate row;
      for (const auto& [y_word, y_weight] : y_words) {
        Multivariate term = y_weight;
        for (int k = 0; k < m; ++k) {
          term *= product(x_word[k], y_word[k]);
        }
        row += term;
      }
      add_product(sum, x_weight, row);
    }
    levels.push_back(product.terms_of(sum));
  }
  return levels;
}

Formula scheme_formula(Scheme scheme, std::size_t steps, std::optional<int> level) {
  const ProductSymbols product(steps, steps, true);
  const bool is_polynomial = scheme == Scheme::explicit_left;
  if (!level && !is_polynomial) {
    throw InputError(
        fmt::format("the {} scheme is a rational function; give a level at which to cut its series",
                    to_string(scheme)));
  }
  const int top = level.value_or(static_cast<int>(steps / 2 * 2));
  // The explicit scheme uses each step once at most, so it has few terms.
  product.require_room(top, is_polynomial ? 0 : top / 2);
  Matrix<Graded> products(steps, steps);
  for (std::size_t k = 0; k < steps * steps; ++k) {
    products.data()[k] = Graded::variable(product.index(k / steps, k % steps), top / 2);
  }
  const Graded value = schemes::value_over(scheme, products);
  Formula levels(top + 1);
  for (int m = 0; m <= top; m += 2) {
    levels[m] = product.terms_of(value.part(m / 2));
  }
  return levels;
}

Formula formula(Kind kind, const std::vector<std::size_t>& steps, std::optional<Scheme> scheme,
                std::optional<int> level) {
  if (scheme && kind != Kind::sd) {
    throw InputError("the paper's schemes compute the Schwinger-Dyson kernel, not kind sig");
  }
  if (kind == Kind::sd && steps.size() != 1) {
    throw InputError(
        "give one number of steps: the Schwinger-Dyson kernel of two paths is that of x followed "
        "by y backwards");
  }
  if (scheme) {
    return scheme_formula(*scheme, steps[0], level);
  }
  if (!level) {
    throw InputError("the kernel's series is infinite; give a level at which to cut it");
  }
  if (kind == Kind::sd) {
    return sd_formula(steps[0], *level);
  }
  if (steps.size() != 2) {
    throw InputError("the signature kernel needs two numbers of steps, one for each path");
  }
  return sig_formula(steps[0], steps[1], *level);
}

std::string write(const Formula& formula, Notation notation) {
  const bool latex = notation == Notation::latex;
  std::vector<std::string> sums;
  for (const std::vector<ProductTerm>& level : formula) {
    std::vector<Summand> terms;
    for (const ProductTerm& term : level) {
      std::string& text = terms.emplace_back(term.coefficient, "").second;
      for (const auto& [i, j, power] : term.factors) {
        text += text.empty() ? "" : (latex ? " " : "*");
        text += fmt::format(fmt::runtime(latex ? "G_{{{},{}}}" : "G[{},{}]"), i, j);
        text += power == 1 ? "" : fmt::format(fmt::runtime(latex ? "^{{{}}}" : "^{}"), power);
      }
    }
    sums.push_back(write_sum(terms, notation));
  }
  return write_levels(sums, "K", notation);
}

Scheme parse_scheme(std::string_view name) {
  const auto* found = std::ranges::find(scheme_names, name);
  if (found == scheme_names.end()) {
    throw InputError(fmt::format("the scheme must be one of {}, not '{}'",
                                 fmt::join(scheme_names, ", "), quoted_line(name)));
  }
  return static_cast<Scheme>(found - scheme_names.begin());
}

std::string_view to_string(Scheme scheme) {
  return scheme_names.at(static_cast<std::size_t>(scheme));
}

}  // namespace freesig::symbolic
