// A sweep meets the kernel of every two prefixes at the corners of its cells. The errors of a small
// pair are predicted. A backward sweep would measure the gain to the last corner alone, so a larger
// pair is swept twice, with other degrees and roundings, and the difference gives the errors.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sig/schedule.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/sig/sweep.hpp"
#include "freesig/numerics/sig/words_sweep.hpp"

namespace freesig::sig {
namespace {

// One amplified rounding can dominate both sweeps, which may then agree by chance.
constexpr double difference_margin = 256;
// What two words keep of the rounding in doubles, generously.
constexpr double twofold_share = 0x1p-44;
constexpr std::size_t unwanted = std::numeric_limits<std::size_t>::max();

/// For each number of pieces from 0, which wanted prefix has that many.
std::vector<std::size_t> prefix_numbers(const CutPath& path, const Prefixes& prefixes) {
  std::vector<std::size_t> numbers(path.size() + 1, unwanted);
  std::size_t count = 0;
  for (std::size_t k = 0; k < prefixes.ends.size(); ++k) {
    while (count < path.size() && path.pieces[count].step < prefixes.ends[k]) {
      ++count;
    }
    numbers[count] = k;
  }
  return numbers;
}

/// Lengthens or shortens each piece by this many last places, in a pattern that never repeats.
CutPath jittered(CutPath path, double places) {
  for (std::size_t k = 0; k < path.size(); ++k) {
    const bool is_longer = (k + 1) * std::uint64_t{0x9e3779b97f4a7c15U} >> 63U != 0;
    path.pieces[k].fraction *= 1 + (is_longer ? places : -places) * 0x1p-52;
  }
  return path;
}

class PrefixSolver {
 public:
  PrefixSolver(const Prefixes& x, const Prefixes& y, Accuracy accuracy, const Announce& announce,
               const Control& control)
      : x_(x),
        y_(y),
        accuracy_(accuracy),
        announce_(announce),
        control_(control),
        planner_({{&x.steps, 1}, {&y.steps, 1}}, accuracy.tolerance) {}

  [[nodiscard]] PrefixKernels solve() const {
    if (std::optional<PrefixKernels> found = solve_if_small()) {
      return std::move(*found);
    }
    Judged best = refine(nullptr);
    if (best.excess > 1 && !has_opaque_lift(x_.spec)) {
      best = refine(&best.found.errors);
    }
    if (best.excess > 1) {
      throw LimitError(
          "these prefix kernels cancel too much to reach the tolerance; scale the paths down, or "
          "raise the tolerance");
    }
    return std::move(best.found);
  }

 private:
  struct Judged {
    PrefixKernels found;
    /// How many times too large the worst error is.
    double excess = 0;
  };

  [[nodiscard]] Matrix<double> ones() const { return {x_.ends.size(), y_.ends.size(), 1.0}; }

  [[nodiscard]] SweepPlan plan(double tightening, std::span<const std::size_t> allowed,
                               double seconds_each) const {
    const Choice choice = planner_.choose(tightening, allowed);
    if (!(choice.work * seconds_each <= tuning::most_ball_seconds)) {
      throw LimitError("these prefix kernels would take many hours; scale the paths down");
    }
    announce_(choice.work * seconds_each);
    return planner_.cut(choice);
  }

  /// A jitter changes every inner product, and so every rounding. Returns the largest kernel.
  double sweep(const PathPair& pair, std::size_t degree, double jitter, Matrix<double>& values,
               const Control& control) const {
    const std::vector<std::size_t> rows = prefix_numbers(*pair.x, x_);
    const std::vector<std::size_t> columns = prefix_numbers(*pair.y, y_);
    // A cell gives the corner below it, so an empty step more gives the top row.
    CutPath x = jittered(*pair.x, 3 * jitter);
    x.pieces.push_back({x.pieces.back().step, 0});
    const CutPath y = jittered(*pair.y, jitter);
    const auto keep = [&](const TileCells& corners, std::size_t lane, std::size_t row,
                          std::size_t height, std::size_t column) {
      const std::size_t width = std::min(tile_columns, y.size() - column);
      for (std::size_t i = row; i < std::min(row + height, rows.size()); ++i) {
        for (std::size_t j = 0; j < width && rows[i] != unwanted; ++j) {
          if (const std::size_t place = columns[column + j + 1]; place != unwanted) {
            values(rows[i], place) = corners[(i - row) * tile_columns + j][lane];
          }
        }
      }
    };
    return SkewedSweep({&x, &y}, degree, control).visit_corners(keep);
  }

  void sweep_twofold(const WordsPair<2>& pair, std::size_t degree, Matrix<double>& values,
                     const Control& control) const {
    const std::vector<std::size_t> rows = prefix_numbers(*pair.x().cut, x_);
    const std::vector<std::size_t> columns = prefix_numbers(*pair.y().cut, y_);
    const CutSweep<Twofold, TwofoldCells> sweep(
        [&](std::size_t i, std::size_t j) { return piece_product(pair, i, j); },
        Degrees(rows.size() - 1, degree), Degrees(columns.size() - 1, degree));
    sweep.visit_corners(
        [&](std::size_t i, std::size_t j, const Twofold& kernel) {
          if (rows[i] != unwanted && columns[j] != unwanted) {
            values(rows[i], columns[j]) = kernel.word[0];
          }
        },
        control);
  }

  /// Every prefix of a small pair is small, and errs by no more than the whole.
  [[nodiscard]] std::optional<PrefixKernels> solve_if_small() const {
    if (!is_small(extent(x_.steps), extent(y_.steps))) {
      return std::nullopt;
    }
    Matrix<double> values = ones();
    double tightening = 1;
    for (int round = 0; round <= most_refinements; ++round) {
      const SweepPlan cut = plan(tightening, degrees, tuning::sweep_seconds);
      const PathPair pair = cut.pair({});
      const double highest = sweep(pair, cut.degree, 0, values, control_);
      const Estimate found = estimate(pair, cut.degree, 0, predicted_gain(pair, highest));
      if (!(2 * found.rounding <= accuracy_.limit)) {
        break;
      }
      const double ratio = found.truncation / std::max(accuracy_.tolerance, found.rounding);
      if (ratio <= 1 && found.error() <= accuracy_.limit) {
        return {{std::move(values), {x_.ends.size(), y_.ends.size(), found.error()}, "sweep"}};
      }
      tightening = tightened(tightening, std::max(ratio, 1.0));
    }
    return std::nullopt;
  }

  /// Two sweeps of one cutting. They are in two words if the errors in doubles are given.
  [[nodiscard]] Judged compare(double tightening, const Matrix<double>* in_doubles) const {
    const std::span<const std::size_t> all =
        in_doubles == nullptr ? std::span<const std::size_t>(degrees) : twofold_degrees;
    const SweepPlan cut =
        plan(tightening, all.first(all.size() - 1),
             2 * (in_doubles == nullptr ? tuning::sweep_seconds : 8 * tuning::words_seconds[1]));
    const PathPair pair = cut.pair({});
    const std::size_t higher = *std::ranges::upper_bound(all, cut.degree);
    PrefixKernels found{ones(), ones(), "sweep"};
    if (in_doubles == nullptr) {
      sweep(pair, cut.degree, 1, found.errors, control_.stage(0, 0.5));
      sweep(pair, higher, 0, found.values, control_.stage(0.5, 1));
    } else {
      const Precision precision(128);
      const WordsPath<2> x(*pair.x, ExactSteps(x_.path, x_.spec, Merging::none));
      const WordsPath<2> y(*pair.y, ExactSteps(y_.path, y_.spec, Merging::none));
      const WordsPair<2> both(x, y, control_.stage(0, 0));
      sweep_twofold(both, cut.degree, found.errors, control_.stage(0, 0.5));
      sweep_twofold(both, higher, found.values, control_.stage(0.5, 1));
      found.route = "sweep in pairs of doubles";
    }
    const double excess = replace_by_errors(found.errors, found.values, in_doubles);
    return {std::move(found), excess};
  }

  /// An entry feels what went wrong in all its own prefixes, so it takes their largest difference.
  /// Returns the excess.
  double replace_by_errors(Matrix<double>& coarse, const Matrix<double>& values,
                           const Matrix<double>* in_doubles) const {
    const double unit = unit_roundoff * std::sqrt(x_.steps.magnitude() * y_.steps.magnitude());
    // Both sweeps in doubles may lose the same small terms along an edge. Those in two words differ
    // in their last rounding to a double too, but that spreads nowhere.
    const double each_step = in_doubles == nullptr ? unit : 0;
    const double least = in_doubles == nullptr ? 32 * unit : -2 * unit * difference_margin;
    const std::vector<double> y_steps(y_.ends.begin(), y_.ends.end());
    std::vector<double> above(values.columns(), unit_roundoff);
    double excess = 0;
    double gaps = 0;
    for (std::size_t i = 0; i < values.rows(); ++i) {
      const double of_row = least + each_step * static_cast<double>(x_.ends[i]);
      double worst = 0;
      for (std::size_t j = 0; j < values.columns(); ++j) {
        const double size = std::abs(values(i, j));
        const double gap = std::abs(values(i, j) - coarse(i, j));
        gaps += gap;
        const double own = difference_margin * gap + (of_row + each_step * y_steps[j]) * size;
        above[j] = worst = std::max(worst, std::max(own, above[j]));
        const double error = in_doubles == nullptr
                                 ? worst
                                 : worst + 2 * unit * size + twofold_share * (*in_doubles)(i, j);
        coarse(i, j) = error;
        if (const double scale = std::max(1.0, size - error); error > excess * scale) {
          excess = error / scale;
        }
      }
    }
    require_finite({.value = gaps});
    return excess / accuracy_.limit;
  }

  /// Cuts finer for as long as that helps.
  [[nodiscard]] Judged refine(const Matrix<double>* in_doubles) const {
    double tightening = in_doubles == nullptr ? 1 : 1e4;
    double before = HUGE_VAL;
    for (int round = 0;; ++round) {
      Judged judged = compare(tightening, in_doubles);
      const double ratio = judged.excess;
      if (ratio <= 1 || !(ratio < before / 4) || round == most_refinements) {
        return judged;
      }
      before = ratio;
      tightening = tightened(tightening, 100 * ratio);
    }
  }

  const Prefixes& x_;
  const Prefixes& y_;
  Accuracy accuracy_;
  const Announce& announce_;
  const Control& control_;
  Planner planner_;
};

}  // namespace

PrefixKernels prefix_kernels(const Prefixes& x, const Prefixes& y, Accuracy accuracy,
                             const Announce& announce, const Control& control) {
  if (x.steps.size() == 0 || y.steps.size() == 0) {
    return {{x.ends.size(), y.ends.size(), 1.0}, {x.ends.size(), y.ends.size()}, "sweep"};
  }
  return PrefixSolver(x, y, accuracy, announce, control).solve();
}

}  // namespace freesig::sig
