#include "freesig/numerics/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"

namespace freesig {
namespace {

constexpr double bytes_per_coefficient = 128;

void require_same_alphabet(const TensorSeries& left, const TensorSeries& right) {
  if (left.channels() != right.channels()) {
    throw InputError(fmt::format("the tensor series have {} and {} channels", left.channels(),
                                 right.channels()));
  }
}

/// target += source (x) step
void add_outer_product(std::span<Rational> target, std::span<const Rational> source,
                       std::span<const Rational> step) {
  for (std::size_t i = 0; i < source.size(); ++i) {
    for (std::size_t j = 0; j < step.size(); ++j) {
      add_product(target[i * step.size() + j], source[i], step[j]);
    }
  }
}

/// Multiplies by exp(step) in Horner form, from the top level down so that it works in place.
void append_segment(TensorSeries& series, std::span<const Rational> step) {
  for (int m = series.level(); m > 0; --m) {
    std::vector<Rational> partial{series.at_level(0)[0]};
    for (int j = 1; j <= m; ++j) {
      std::vector<Rational> divided(step.begin(), step.end());
      for (Rational& entry : divided) entry /= Rational(m - j + 1);
      std::vector<Rational> next(series.at_level(j).begin(), series.at_level(j).end());
      add_outer_product(next, partial, divided);
      partial = std::move(next);
    }
    std::ranges::move(partial, series.at_level(m).begin());
  }
}

}  // namespace

TensorSeries::TensorSeries(std::size_t channels, int level) : channels_(channels) {
  if (level < 0) throw InputError(fmt::format("the level is {}; it must be at least 0", level));
  require_memory(bytes_per_coefficient * (2 * std::pow(channels, level) + level),
                 "the tensor signature", "lower the level");
  std::size_t words = 1;
  for (int m = 0; m <= level; ++m, words *= channels) levels_.emplace_back(words, Rational(0));
  levels_[0][0] = 1;
}

const Rational& TensorSeries::coefficient(std::span<const int> word) const {
  if (word.size() >= levels_.size()) {
    throw InputError(fmt::format("a word of {} letters is past level {}", word.size(), level()));
  }
  for (const int letter : word) {
    if (letter < 0 || static_cast<std::size_t>(letter) >= channels_) {
      throw InputError(fmt::format("letter {} is not one of {} channels", letter, channels_));
    }
  }
  return levels_[word.size()][word_rank(word, channels_)];
}

TensorSeries operator*(const TensorSeries& left, const TensorSeries& right) {
  require_same_alphabet(left, right);
  TensorSeries product(left.channels(), std::min(left.level(), right.level()));
  product.at_level(0)[0] = 0;
  for (int m = 0; m <= product.level(); ++m) {
    for (int j = 0; j <= m; ++j) {
      add_outer_product(product.at_level(m), left.at_level(j), right.at_level(m - j));
    }
  }
  return product;
}

TensorSeries signature(const Matrix<Rational>& increments, int level) {
  TensorSeries series(increments.columns(), level);
  for (std::size_t k = 0; k < increments.rows(); ++k) append_segment(series, increments.row(k));
  return series;
}

// Horner's rule for log(1 + X) = X (1 - X (1/2 - X (1/3 - ...))). Each X raises the level, so the
// k-th bracket is needed only to the top level less k.
TensorSeries logarithm(const TensorSeries& series) {
  if (series.at_level(0)[0] != 1) {
    throw InputError("a tensor series needs the scalar term 1 to have a logarithm");
  }
  TensorSeries bracket(series.channels(), 0);
  for (int k = series.level(); k >= 0; --k) {
    TensorSeries outer(series.channels(), series.level() - k);
    outer.at_level(0)[0] = k == 0 ? Rational(0) : Rational(k % 2 == 1 ? 1 : -1, k);
    for (int m = 1; m <= outer.level(); ++m) {
      for (int j = 1; j <= m; ++j) {
        add_outer_product(outer.at_level(m), series.at_level(j), bracket.at_level(m - j));
      }
    }
    bracket = std::move(outer);
  }
  return bracket;
}

// A Lyndon word's bracket is that word plus later ones, so the system is triangular.
std::vector<std::vector<Rational>> lyndon_coordinates(TensorSeries lie_series) {
  const std::size_t channels = lie_series.channels();
  std::vector<std::vector<Rational>> coordinates(lie_series.level() + 1);
  for (int m = 0; m <= lie_series.level(); ++m) {
    const std::span<Rational> rest = lie_series.at_level(m);
    for (const Word& word : lyndon_words(channels, m)) {
      const Rational& share = coordinates[m].emplace_back(rest[word_rank(word, channels)]);
      if (share.is_zero()) continue;
      for (const auto& [term, count] : lyndon_bracket(word)) {
        add_product(rest[word_rank(term, channels)], share, -count);
      }
    }
    if (!std::ranges::all_of(rest, &Rational::is_zero)) {
      throw InputError(fmt::format("level {} of the tensor series is no sum of brackets", m));
    }
  }
  return coordinates;
}

TensorSeries iterated_sums_signature(const Matrix<Rational>& increments, int level,
                                     SumOrder order) {
  TensorSeries series(increments.columns(), level);
  for (std::size_t k = 0; k < increments.rows(); ++k) {
    // Going up the levels reads sums that already hold step k, which lets the index repeat.
    for (int j = 1; j <= level; ++j) {
      const int m = order == SumOrder::weak ? j : level + 1 - j;
      add_outer_product(series.at_level(m), series.at_level(m - 1), increments.row(k));
    }
  }
  return series;
}

std::vector<Rational> contract_levels(const TensorSeries& series, const WordWeight& weight) {
  std::vector<Rational> terms(series.level() + 1, Rational(0));
  const int channels = static_cast<int>(series.channels());
  for (int m = 0; m <= series.level(); ++m) {
    std::vector<int> word(m, 0);
    for (const Rational& coefficient : series.at_level(m)) {
      if (!coefficient.is_zero()) add_product(terms[m], weight(word), coefficient);
      for (int i = m - 1; i >= 0 && ++word[i] == channels; --i) word[i] = 0;
    }
  }
  return terms;
}

std::vector<Rational> level_inner_products(const TensorSeries& left, const TensorSeries& right) {
  require_same_alphabet(left, right);
  const int level = std::min(left.level(), right.level());
  std::vector<Rational> terms(level + 1, Rational(0));
  for (int m = 0; m <= level; ++m) {
    add_dot(terms[m], left.at_level(m).data(), 1, right.at_level(m).data(), 1,
            left.at_level(m).size());
  }
  return terms;
}

}  // namespace freesig
