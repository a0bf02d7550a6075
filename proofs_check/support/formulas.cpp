#include "freesig/proofs_check/support/formulas.hpp"

#include "freesig/combinatorics/moments.hpp"

namespace freesig::proofs {

Rational power_over_factorial(const Rational& base, std::size_t m) {
  return pow(base, static_cast<long>(m)) / factorial(m);
}

Rational total(std::span<const Rational> terms) {
  Rational sum;
  for (const Rational& term : terms) {
    sum += term;
  }
  return sum;
}

Rational squared_norm(std::span<const Rational> entries) {
  Rational sum;
  add_dot(sum, entries.data(), 1, entries.data(), 1, entries.size());
  return sum;
}

TensorSeries signature_gap(const Ingredients& with, const Increments& x, int level) {
  TensorSeries gap = with.signature(x, level);
  const TensorSeries sums = with.iterated_sums(x, level, SumOrder::strict);
  for (int m = 0; m <= level; ++m) {
    for (std::size_t i = 0; i < gap.at_level(m).size(); ++i) {
      gap.at_level(m)[i] -= sums.at_level(m)[i];
    }
  }
  return gap;
}

std::vector<Rational> contracted(const Ingredients& with, const TensorSeries& series) {
  return contract_levels(series, [&](const Word& word) {
    return Rational(level_sign(word.size()) * with.free_moment(word));
  });
}

Levels kernel_levels(const Ingredients& with, const PolynomialPath& path, std::size_t level) {
  Levels levels(level / 2 + 1);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    for_each_word(path.coordinates.size(), 2 * k, [&](const Word& word) {
      if (const Integer moment = with.free_moment(word); !moment.is_zero()) {
        levels[k] += Rational(level_sign(2 * k) * moment) * with.iterated_integral(path, word);
      }
    });
  }
  return levels;
}

Polynomial wick_polynomial(const Ingredients& with, wick::Ensemble ensemble,
                           const std::vector<wick::Trace>& traces) {
  const std::vector<Integer> coefficients = with.wick(ensemble, traces);
  return Polynomial(std::vector<Rational>(coefficients.begin(), coefficients.end()));
}

std::vector<Polynomial> gue_mean_terms(const Ingredients& with, const Increments& x, int level) {
  const TensorSeries series = with.signature(x, level);
  std::vector<Polynomial> terms(level + 1);
  for (std::size_t m = 0; m < terms.size(); ++m) {
    for_each_word(x.columns(), m, [&](const Word& word) {
      terms[m] += level_sign(m) * series.coefficient(word) *
                  wick_polynomial(with, wick::Ensemble::gue, {wick::trace_of(word)});
    });
  }
  return terms;
}

void for_each_word_pair(std::size_t length,
                        const std::function<void(const Word&, const Word&)>& visit) {
  for (std::size_t size = 0; size <= length; ++size) {
    for_each_word(2, size, [&](const Word& both) {
      for (std::ptrdiff_t cut = 0; cut <= std::ssize(both); ++cut) {
        visit(Word(both.begin(), both.begin() + cut), Word(both.begin() + cut, both.end()));
      }
    });
  }
}

Ball line_kernel(const Ball& length) { return bessel_j(1, 2 * length) / length; }

Ball series_tail(const Ball& length, std::size_t pairs) {
  Ball tail = bessel_i(1, 2 * length) / length;
  for (std::size_t k = 0; k <= pairs; ++k) {
    tail -= Ball(Rational(catalan(k), factorial(2 * k))) * pow(length, static_cast<long>(2 * k));
  }
  return tail;
}

Ball theorem_bound(const Sizes& sizes) {
  return 16 * sizes.length * exp(4 * sizes.length) * sizes.longest;
}

Ball sharp_bound(const Sizes& sizes) {
  return Ball(sizes.quadratic) * hyperbolic_cosine(2 * sizes.length) / 2;
}

Ball weak_scheme(const Increments& x) {
  return weak_value(ball_gram_of(x), [](const Ball& g) { return 2 / (1 + sqrt(1 + 4 * g)); });
}

Truth agree(const Ball& a, const Ball& b) {
  if (!a.overlaps(b)) {
    return Truth::no;
  }
  const bool is_tight = a.is_finite() && b.is_finite() && a.accuracy_bits() >= agreement_bits &&
                        b.accuracy_bits() >= agreement_bits;
  return is_tight ? Truth::yes : Truth::unknown;
}

Ball observed_order(const Ball& coarse_error, const Ball& fine_error) {
  return log(abs(coarse_error / fine_error)) / log(Ball(2));
}

Truth has_order(const Ball& coarse_error, const Ball& fine_error, int order) {
  return within(observed_order(coarse_error, fine_error), order, Ball(Rational(1, 10)));
}

}  // namespace freesig::proofs
