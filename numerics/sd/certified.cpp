#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/allocation.hpp"
#include "freesig/numerics/sd/plan.hpp"
#include "freesig/numerics/sd/recurrence.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

std::vector<Ball> step_lengths(const Matrix<Ball>& inner_products) {
  std::vector<Ball> lengths;
  for (std::size_t k = 0; k < inner_products.rows(); ++k) {
    lengths.push_back(sqrt_nonnegative(inner_products(k, k)));
  }
  return lengths;
}

/// The bits that balls are expected to lose. It refuses paths whose table cannot fit.
long expected_loss(const ExactSteps& x, const ExactSteps& y, long accuracy_bits) {
  const Precision rough(64);
  std::vector<double> log_lengths;
  for (const ExactSteps* path : {&x, &y}) {
    for (std::size_t k = 0; k < path->size(); ++k) {
      Rational square;
      const Rational* step = path->increments().row(k).data();
      add_dot(square, step, 1, step, 1, path->channels());
      const double log_length = log(Ball(square)).to_double() / 2;
      log_lengths.push_back(path->is_linear() ? log_length : std::min(log_length, 0.35));
    }
  }
  double length = 0;
  double longest = 0;
  for (const double log_length : log_lengths) {
    length += std::exp(log_length);
    longest = std::max(longest, std::exp(log_length));
  }
  const auto steps = static_cast<double>(log_lengths.size());
  // Short paths get a hopeful figure: a word less is much faster, and a retry costs them little.
  const double loss = 6 + std::log2(steps + 1) + (length < 16 ? 0.8 : 1.2) * length + longest;
  const auto bits = static_cast<double>(accuracy_bits);
  require_table_memory(
      total_states(allocate(log_lengths, -0.7 * (bits + 1), StateKinds::any)),
      ball_bytes(std::lround(std::min<double>(bits + loss, limits::precision_bits))));
  return std::lround(loss);
}

/// Nothing if the working precision is too low to plan with.
std::optional<Ball> try_enclose(const ExactSteps& x, const ExactSteps& y, long truncation_bits,
                                const Control& control) {
  const PairProducts<Ball> products{ball_inner_products(x, x), ball_inner_products(x, y),
                                    ball_inner_products(y, y)};
  // With so few steps the table has no products to speak of, and polynomial states are cheaper.
  const StateKinds kinds = x.size() + y.size() <= 3 ? StateKinds::polynomial : StateKinds::any;
  const auto first = plan(step_lengths(products.xx), truncation_bits, kinds);
  const auto second = plan(step_lengths(products.yy), truncation_bits, kinds);
  if (!first || !second) {
    return std::nullopt;
  }
  require_table_memory(
      static_cast<double>(first->chain.partition().states() + second->chain.partition().states()),
      ball_bytes(Precision::current()));
  Ball value = solve_pair(first->chain, second->chain, products, control);
  value.add_error(truncation_bound(*first, *second));
  return value;
}

}  // namespace

double enclosure_seconds(const PairSet& pairs, long accuracy_bits) {
  const auto bits = static_cast<double>(accuracy_bits);
  double states = 0;
  double precision = bits;
  for (const std::span<const Steps> paths : {pairs.xs, pairs.ys}) {
    const auto length = [](const Steps& path) {
      return std::reduce(path.lengths().begin(), path.lengths().end());
    };
    const Steps& longest = *std::ranges::max_element(paths, {}, length);
    std::vector<double> log_lengths;
    for (const double step : longest.lengths()) {
      log_lengths.push_back(std::log(std::max(step, 1e-300)));
    }
    states += total_states(allocate(log_lengths, -0.7 * (bits + 1), StateKinds::any));
    precision += 1.2 * length(longest);
  }
  return static_cast<double>(pairs.size()) * triangle_work(states) *
         tuning::ball_seconds(precision) / 2;
}

Ball enclose(const ExactSteps& x, const ExactSteps& y, long accuracy_bits, const Control& control) {
  require_table_memory(static_cast<double>(x.size() + y.size()), ball_bytes(accuracy_bits));
  const Ball allowed = ldexp(Ball(1), -accuracy_bits);
  long precision = accuracy_bits + expected_loss(x, y, accuracy_bits);
  for (int attempt = 0; attempt < 12; ++attempt) {
    constexpr long limb = 64;
    precision = (precision + limb - 1) / limb * limb;
    const Precision working(precision);
    const std::optional<Ball> value = try_enclose(x, y, accuracy_bits + 1, control);
    if (!value || !value->is_finite()) {
      precision *= 2;
    } else if (certainly_less_equal(value->radius(), allowed)) {
      return *value;
    } else {
      const double excess = log(value->radius() / allowed).to_double() / std::log(2.0);
      precision += std::lround(excess) + 8;
    }
  }
  throw LimitError("the enclosure stayed too wide at every precision tried");
}

}  // namespace freesig::sd
