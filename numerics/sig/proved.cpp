// Certified kernels from sweeps on midpoints, in one to four words.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sig/proof.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/sig/tile.hpp"
#include "freesig/numerics/sig/words_sweep.hpp"

namespace freesig::sig {
namespace {

constexpr std::size_t top_words_degree = Profile::levels - 4;
constexpr double longest_proved_piece = 2;

/// The next degree that has cells.
std::size_t usable_degree(std::size_t words, std::size_t least) {
  return words > 1 || least > top_degree ? least : *std::ranges::lower_bound(degrees, least);
}

std::size_t highest_degree(std::size_t words) { return words > 1 ? top_words_degree : top_degree; }

/// Each factor of an inner product is within 6 roundings. The channels are summed in turn.
double product_roundings(const Problem& problem) {
  return static_cast<double>(problem.pairs.xs[0].channels()) + 13;
}

/// What the bounds are likely to ask for, before they are computed. It decides only the cost.
struct Forecast {
  double longest_piece = 0;
  double seconds = HUGE_VAL;

  Forecast(const Problem& problem, std::size_t words) {
    const PairSet& pairs = problem.pairs;
    const auto length = [](const Steps& path) {
      return std::reduce(path.lengths().begin(), path.lengths().end());
    };
    const auto x = std::ranges::max_element(pairs.xs, {}, length);
    const auto y = std::ranges::max_element(pairs.ys, {}, length);
    const double x_spread = extent(*x).spread;
    const double y_spread = extent(*y).spread;
    const double spread = std::max(x_spread, y_spread);
    const double radius =
        std::ldexp(1.0, -static_cast<int>(std::min(problem.accuracy.bits(), 999L)));
    // Hope is cheap: the bounds come before the sweep, and a kernel may be as large as its norms.
    const double gain = std::exp((x_spread + y_spread) / 4);
    const double roundings =
        (static_cast<double>(x->size() + y->size()) + 30 * length(*x)) * (length(*y) + 1);
    if (!(words_roundoff(words, 12 * words) * roundings * gain < radius) ||
        !(words_roundoff(words, 12 * words) * std::exp(2 * spread) < 1e-6)) {
      return;
    }
    std::vector<double> lengths(x->lengths().begin(), x->lengths().end());
    lengths.insert(lengths.end(), y->lengths().begin(), y->lengths().end());
    double limit =
        std::clamp(lengths.empty() ? 1 : std::ranges::max(lengths), 1e-3, longest_proved_piece);
    for (int turn = 0; turn < 12; ++turn, limit *= 0.8) {
      const std::size_t degree =
          degree_for(lengths, limit, spread, radius / (100 * gain * gain), words);
      const double rows = count_pieces(pairs.xs, limit);
      const double columns = count_pieces(pairs.ys, limit);
      const auto cell = static_cast<double>(2 * degree * degree + 8 * degree);
      const double time =
          rows * columns * pairs.density() * cell * tuning::words_seconds.at(words - 1) +
          (rows + columns) * tuning::norm_seconds;
      if (degree <= highest_degree(words) && time < seconds) {
        longest_piece = limit;
        seconds = time;
      } else if (time > 1.5 * seconds) {
        break;
      }
    }
  }

 private:
  static double count_pieces(std::span<const Steps> paths, double limit) {
    double count = 0;
    for (const Steps& path : paths) {
      for (const double length : path.lengths()) {
        count += pieces_in(length, limit);
      }
    }
    return count;
  }

  /// Level m of a rough signature is taken to be about spread^m / sqrt(m!).
  static std::size_t degree_for(std::span<const double> lengths, double limit, double spread,
                                double radius, std::size_t words) {
    std::vector<double> pieces;
    std::vector<double> powers(lengths.begin(), lengths.end());
    for (const double length : lengths) {
      pieces.push_back(length / pieces_in(length, limit));
    }
    double factor = spread;
    std::size_t m = 2;
    for (; m <= highest_degree(words) + 1; ++m) {
      std::ranges::transform(powers, pieces, powers.begin(), std::multiplies<>());
      factor *= spread / std::pow(static_cast<double>(m), 1.5);
      if (m > 2 && std::reduce(powers.begin(), powers.end()) * factor < radius) {
        break;
      }
    }
    return usable_degree(words, m - 1);
  }
};

/// The paths of one side, cut, with their bounds.
struct BoundedPaths {
  std::vector<PathNorms> norms;
  std::vector<CutNorms> cut;
  /// Kept only where words or a lift need them.
  std::vector<ExactSteps> exact;

  BoundedPaths(const Problem& problem, std::span<const Source> sources,
               const std::vector<CutPath>& paths, std::size_t words, const Control& control)
      : norms(paths.size()), exact(words > 1 ? paths.size() : 0) {
    // The levels that are computed outright should cost less than the sweeps.
    const auto partners =
        problem.pairs.size() / (problem.pairs.xs.size() + problem.pairs.ys.size()) + 1;
    parallel_for(paths.size(), {control.threads}, [&](std::size_t k, unsigned /*worker*/) {
      if (words > 1) {
        exact[k] = problem.exact(sources[k]);
      }
      const std::size_t most_words = std::min(
          partners * paths[k].size() * words * words * words / 8 + 30, 64 * words * words * words);
      const auto chord = [&](std::size_t from, std::size_t to) {
        return chord_bound(exact[k], from, to);
      };
      norms[k] =
          path_norms(paths[k], most_words, paths[k].steps->is_linear() ? ChordBound() : chord);
    });
  }

  void cut_at(std::size_t degree) {
    cut.clear();
    for (const PathNorms& path : norms) {
      cut.emplace_back(path, degree);
    }
  }
};

std::vector<CutPath> cut_all(std::span<const Steps> paths, double limit) {
  std::vector<CutPath> result;
  for (const Steps& steps : paths) {
    result.push_back(cut_evenly(steps, limit));
  }
  return result;
}

class ProvedSweep {
 public:
  ProvedSweep(const Problem& problem, std::size_t words, double limit, const Control& control)
      : problem_(problem),
        words_(words),
        radius_(std::ldexp(1.0, -static_cast<int>(problem.accuracy.bits()))),
        plan_{0, cut_all(problem.pairs.xs, limit), cut_all(problem.pairs.own_ys(), limit)},
        xs_(problem, problem.x_sources, plan_.xs, words, control),
        ys_(problem, problem.y_sources, plan_.ys, words, control) {
    choose_degree();
  }

  [[nodiscard]] Solution solve(const Control& control) const {
    const PairSet& pairs = problem_.pairs;
    Solution solution{.balls = pairs.table<Ball>()};
    std::vector<Pair> hopeful;
    const Schedule schedule(pairs);
    for (std::size_t k = 0; k < schedule.size(); ++k) {
      const Pair pair = schedule[k];
      const double largest =
          xs_.norms[pair.row].prefix_norm * columns().norms[pair.column].prefix_norm;
      if (problem_.known(pair) == nullptr && std::isfinite(largest) &&
          error(pair) <= radius_ * std::max(largest, problem_.scale(pair, {}))) {
        hopeful.push_back(pair);
      } else {
        pairs.put(solution.balls, pair, unbounded());
      }
    }
    switch (words_) {
      case 1:
        sweep_doubles(Schedule(std::move(hopeful)), control, solution);
        break;
      case 2:
        sweep_words<2>(hopeful, control, solution);
        break;
      case 3:
        sweep_words<3>(hopeful, control, solution);
        break;
      default:
        sweep_words<4>(hopeful, control, solution);
    }
    return solution;
  }

 private:
  [[nodiscard]] const BoundedPaths& columns() const { return plan_.ys.empty() ? xs_ : ys_; }

  [[nodiscard]] double rounding(const CutNorms& x, const CutNorms& y) const {
    return rounding_bound(x, y, words_roundoff(words_, plan_.degree), product_roundings(problem_));
  }
  [[nodiscard]] double error(Pair pair) const {
    const CutNorms& x = xs_.cut[pair.row];
    const CutNorms& y = columns().cut[pair.column];
    return (truncation_bound(x, y) + rounding(x, y)) * (1 + 0x1p-50);
  }

  /// The least degree at which a few of the largest pairs are within the radius, or gain no more.
  /// A pair that then misses is solved again by itself.
  void choose_degree() {
    const auto largest = [](const BoundedPaths& paths) {
      std::vector<const PathNorms*> order;
      std::ranges::transform(paths.norms, std::back_inserter(order),
                             [](const auto& n) { return &n; });
      std::ranges::stable_sort(order, std::greater<>(), [](const PathNorms* path) {
        const double size = path->ends.norm() * path->pieces.level[8];
        return std::isnan(size) ? HUGE_VAL : size;
      });
      order.resize(std::min<std::size_t>(order.size(), 3));
      return order;
    };
    const auto rows = largest(xs_);
    const auto others = largest(columns());
    const auto is_enough = [&] {
      return std::ranges::all_of(rows, [&](const PathNorms* row) {
        const CutNorms x(*row, plan_.degree);
        return std::ranges::all_of(others, [&](const PathNorms* column) {
          const CutNorms y(*column, plan_.degree);
          const double rounded = rounding(x, y);
          return std::isfinite(rounded) &&
                 truncation_bound(x, y) <= std::max(0.99 * radius_ - rounded, rounded / 4);
        });
      });
    };
    for (plan_.degree = 2; plan_.degree < highest_degree(words_) && !is_enough();) {
      plan_.degree = usable_degree(words_, plan_.degree + 1);
    }
    xs_.cut_at(plan_.degree);
    ys_.cut_at(plan_.degree);
  }

  void put(Solution& solution, Pair pair, Ball midpoint) const {
    midpoint.add_error(Ball(error(pair)));
    problem_.pairs.put(solution.balls, pair, midpoint);
  }

  void sweep_doubles(const Schedule& schedule, const Control& control, Solution& solution) const {
    // With no extents in the plan, every pair counts as small and takes one sweep.
    Matrix<Estimate> values = problem_.pairs.table<Estimate>();
    fill_gram(problem_, plan_, schedule, control, values);
    for (std::size_t k = 0; k < schedule.size(); ++k) {
      const double value = problem_.pairs.at(values, schedule[k]).value;
      put(solution, schedule[k], std::isfinite(value) ? Ball(value) : unbounded());
    }
  }

  template <std::size_t N>
  void sweep_words(const std::vector<Pair>& pairs, const Control& control,
                   Solution& solution) const {
    const auto in_words = [&](const std::vector<CutPath>& paths, const BoundedPaths& bounded) {
      std::vector<WordsPath<N>> result(pairs.empty() ? 0 : paths.size());
      parallel_for(result.size(), {control.threads}, [&](std::size_t k, unsigned /*worker*/) {
        result[k] = {paths[k], bounded.exact[k]};
      });
      return result;
    };
    const std::vector<WordsPath<N>> rows = in_words(plan_.xs, xs_);
    const std::vector<WordsPath<N>> others = in_words(plan_.ys, ys_);
    const Precision precision(64 * (N + 1));
    parallel_for(pairs.size(), control, [&](std::size_t k, unsigned /*worker*/) {
      const WordsPath<N>& x = rows[pairs[k].row];
      const WordsPath<N>& y = (others.empty() ? rows : others)[pairs[k].column];
      const Control own = pairs.size() == 1 ? control : Control{1};
      const double lifting = x.exact.is_linear() ? 0 : 0.8;
      const Words<N> kernel = x.cut->size() == 0 || y.cut->size() == 0
                                  ? Words<N>{1}
                                  : WordsPair<N>(x, y, own.stage(0, lifting))
                                        .kernel(plan_.degree, own.stage(lifting, 1));
      const bool is_finite = std::isfinite(std::reduce(kernel.word.begin(), kernel.word.end()));
      put(solution, pairs[k], is_finite ? kernel.exactly() : unbounded());
    });
  }

  const Problem& problem_;
  std::size_t words_;
  double radius_;
  SweepPlan plan_;
  BoundedPaths xs_;
  BoundedPaths ys_;
};

}  // namespace

Offer price_proved(const Problem& problem, std::size_t words) {
  // In doubles, a lift's exponentials have no proved error.
  if (std::fegetround() != FE_TONEAREST || (words == 1 && !problem.pairs.xs[0].is_linear())) {
    return {};
  }
  const Forecast forecast(problem, words);
  if (!(forecast.seconds <= tuning::most_sweep_seconds)) {
    return {};
  }
  return {forecast.seconds,
          [words, limit = forecast.longest_piece](const Problem& posed, const Control& control) {
            return ProvedSweep(posed, words, limit, control).solve(control);
          }};
}

}  // namespace freesig::sig
