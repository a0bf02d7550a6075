#include <algorithm>
#include <cmath>
#include <numeric>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/levels/recurrence.hpp"
#include "freesig/numerics/levels/solver.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::levels {
namespace {

/// Beyond this the factorials leave the doubles.
constexpr std::size_t highest_level_in_doubles = 160;

double longest_of(std::span<const Steps> paths) {
  double longest = 0;
  for (const Steps& path : paths) {
    longest = std::max(longest, std::reduce(path.lengths().begin(), path.lengths().end()));
  }
  return longest;
}

/// Level m is at most (L_x L_y)^m / m!^2, so the last ones asked for may not matter.
struct Reach {
  std::size_t level = 0;
  double truncation = 0;

  explicit Reach(const Problem& problem) {
    // With one more unit of length, the tail bounds the derivatives' too.
    const double growth = (1 + longest_of(problem.pairs.xs)) * (1 + longest_of(problem.pairs.ys));
    const auto asked = static_cast<std::size_t>(problem.spec->level.value_or(0));
    for (double term = growth; level < asked; ++level) {
      const double ratio = growth / std::pow(level + 2, 2);
      if (ratio <= 0.5 && 16 * term <= problem.accuracy.tolerance) {
        truncation = 2 * term;
        return;
      }
      term *= ratio;
    }
  }
};

struct Wear : Repetition {
  double magnitude;

  explicit Wear(const Steps& path)
      : Repetition(repetition(path.lengths())), magnitude(path.magnitude()) {}
};

/// An error made in the chains of one length is carried on by those of the rest of both paths,
/// which are taken to be as large as the largest so far.
double rounding_of(std::span<const double> peaks, const Wear& x, const Wear& y) {
  double carried = 0;
  double carried_by_one_more = 0;
  for (std::size_t a = 0; a < peaks.size(); ++a) {
    for (std::size_t b = 0; a + b < peaks.size(); ++b) {
      carried += peaks[a] * peaks[b];
      carried_by_one_more += a + b + 1 < peaks.size() ? peaks[a] * peaks[b] : 0;
    }
  }
  return 4 * unit_roundoff * std::sqrt(x.magnitude * y.magnitude) *
         ((static_cast<double>(peaks.size()) + x.steps + y.steps) * carried +
          4 * x.length * y.length * carried_by_one_more);
}

Solution sweep_values(const Problem& problem, const Reach& reach, const Control& control) {
  const PairSet& pairs = problem.pairs;
  const std::vector<Wear> rows(pairs.xs.begin(), pairs.xs.end());
  const std::vector<Wear> columns(pairs.ys.begin(), pairs.ys.end());
  const Schedule schedule(pairs);
  Solution solution{.values = pairs.table<Estimate>()};
  polled_for(divide_up(schedule.size(), Lanes::count), control, [&](std::size_t batch, unsigned) {
    std::vector<Pair> chosen(std::min(Lanes::count, schedule.size() - batch * Lanes::count));
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
      chosen[lane] = schedule[batch * Lanes::count + lane];
    }
    const Swept swept = sweep_in_lanes(pairs, chosen, reach.level);
    std::vector<double> peaks(swept.peaks.size());
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
      const Pair pair = chosen[lane];
      std::ranges::transform(swept.peaks, peaks.begin(),
                             [&](const Lanes& all) { return all[lane]; });
      pairs.put(solution.values, pair,
                {swept.kernels[lane], reach.truncation,
                 rounding_of(peaks, rows[pair.row], columns[pair.column])});
    }
  });
  return solution;
}

PairDerivative sweep_derivative(const Steps& x, const Steps& y, const Reach& reach) {
  require_memory(static_cast<double>(x.size() * y.size()) * sizeof(double) *
                     static_cast<double>(reach.level * reach.level + 2),
                 "the gradient of a kernel cut at a level",
                 "lower the level, or shorten the paths");
  Recurrence<double> recurrence(reach.level, y.size());
  std::vector<double> peaks(reach.level + 1);
  Matrix<double> by_products(x.size(), y.size());
  const double kernel =
      recurrence.differentiate(inner_products(x, y), by_products, [&](std::size_t) {
        std::ranges::transform(
            peaks, recurrence.corner(), peaks.begin(),
            [](double peak, double term) { return std::max(peak, std::abs(term)); });
      });
  const double rounding = rounding_of(peaks, Wear(x), Wear(y));
  PairDerivative found{
      {kernel, reach.truncation, rounding},
      zero_derivative(x),
      zero_derivative(y),
      4 * reach.truncation +
          rounding_slope_gain * rounding * (1 + std::max(extent(x).spread, extent(y).spread))};
  if (!by_products.entries().empty()) pull_back(x, y, by_products, found.x, found.y);
  return found;
}

}  // namespace

double sweep_work(const PairSet& pairs, double level) {
  return pairs.cells() * std::pow(level + 1.5, 3);
}

Offer price_sweep(const Problem& problem) {
  const Reach reach(problem);
  const auto pairs = static_cast<double>(problem.pairs.size());
  const double idle = problem.output == Output::derivative ? Lanes::count * problem.effort()
                                                           : std::max(1.0, Lanes::count / pairs);
  const double seconds =
      sweep_work(problem.pairs, static_cast<double>(reach.level)) * idle * tuning::level_seconds;
  if (reach.level > highest_level_in_doubles || seconds > tuning::most_sweep_seconds) {
    return {};
  }
  return {seconds, [reach](const Problem& posed, const Control& control) {
            if (posed.output != Output::derivative) return sweep_values(posed, reach, control);
            return differentiate_each(posed, control, [&](Pair pair, const Control&) {
              return sweep_derivative(posed.pairs.xs[pair.row], posed.pairs.ys[pair.column], reach);
            });
          }};
}

}  // namespace freesig::levels
