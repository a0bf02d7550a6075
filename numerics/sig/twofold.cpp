// One pair in pairs of doubles. A sweep in doubles has measured how much errors are amplified, so
// the degree and the error are known before the work begins.
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sig/cut_sweep.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/sig/sweep.hpp"
#include "freesig/numerics/sig/twofold_cells.hpp"

namespace freesig::sig {
namespace {

constexpr std::array<std::size_t, 10> twofold_degrees = {4, 6, 8, 10, 12, 14, 16, 20, 24, 32};
// Its operations err by a few times 2^-106, and by more in a long sum.
constexpr double twofold_roundoff = 0x1p-101;

/// The inner products of the pieces of two paths.
class TwofoldProducts {
 public:
  TwofoldProducts(const PathPair& pair, const ExactSteps& x, const ExactSteps& y)
      : pair_(pair), x_shares_(shares(*pair.x)), y_shares_(shares(*pair.y)) {
    if (x.is_linear()) {
      x_ = nearest(x.increments());
      y_ = nearest(y.increments());
    } else {
      lifted_ = nearest(ball_inner_products(x, y));
    }
  }

  [[nodiscard]] Twofold share(std::size_t i, std::size_t j) const {
    return x_shares_[i] * y_shares_[j];
  }
  [[nodiscard]] Twofold product(std::size_t i, std::size_t j) const {
    const std::size_t row = pair_.x->pieces[i].step;
    const std::size_t column = pair_.y->pieces[j].step;
    return share(i, j) * (lifted_.rows() > 0
                              ? lifted_(row, column)
                              : TwofoldCells::dot(&x_(row, 0), &y_(column, 0), x_.columns()));
  }

 private:
  template <class T>
  static Matrix<Twofold> nearest(const Matrix<T>& exact) {
    Matrix<Twofold> result(exact.rows(), exact.columns());
    std::ranges::transform(exact.entries(), result.data(),
                           [](const T& entry) { return Twofold::nearest(entry); });
    return result;
  }
  static std::vector<Twofold> shares(const CutPath& path) {
    std::vector<Twofold> result;
    for (const Piece& piece : path.pieces) {
      result.push_back(TwofoldCells::reciprocal(std::lround(1 / piece.fraction)));
    }
    return result;
  }

  PathPair pair_;
  std::vector<Twofold> x_shares_;
  std::vector<Twofold> y_shares_;
  Matrix<Twofold> x_;
  Matrix<Twofold> y_;
  Matrix<Twofold> lifted_;
};

/// `kernel` holds the errors that the plan is expected to leave.
Solution sweep_twofold(const Problem& problem, const SweepPlan& plan, Estimate kernel,
                       const Control& control) {
  const Precision precision(128);
  const PathPair pair = plan.pair({});
  const ExactSteps x = problem.exact(problem.x_sources[0]);
  const ExactSteps y = problem.exact(problem.y_sources[0]);
  const TwofoldProducts products(pair, x, y);
  const CutSweep<Twofold, TwofoldCells> sweep(
      [&](std::size_t i, std::size_t j) { return products.product(i, j); },
      Degrees(pair.x->size(), plan.degree), Degrees(pair.y->size(), plan.degree));
  const double slope_error = slope_estimate(pair, plan.degree, kernel).error();
  const auto finish = [&](const Twofold& value) {
    kernel.value = value.high;
    kernel.rounding += unit_roundoff * std::abs(value.high);
    return kernel;
  };
  if (problem.output != Output::derivative) {
    return {.values = {1, 1, finish(sweep.value(control))}};
  }
  return differentiate_each(problem, control, [&](Pair, const Control& inner) {
    Matrix<Twofold> sums(x.size(), y.size());
    const Twofold value = sweep.differentiate(
        [&](std::size_t i, std::size_t j, const Twofold& slope) {
          sums(pair.x->pieces[i].step, pair.y->pieces[j].step) += slope * products.share(i, j);
        },
        inner);
    Matrix<Ball> by_products(x.size(), y.size());
    std::ranges::transform(sums.entries(), by_products.data(),
                           [](const Twofold& sum) { return Ball(sum.high) + Ball(sum.low); });
    return pulled_back(x, y, by_products, finish(value), slope_error);
  });
}

Solution solve_twofold(const Problem& problem, const Control& control) {
  const Planner planner(problem.pairs, std::min(problem.accuracy.tolerance, default_tolerance));
  SweepPlan plan = planner.cut(planner.choose(1, degrees));
  const auto [value, gain] =
      SkewedSweep(plan.pair({}), plan.degree, control.stage(0, 0.2)).measure();
  const double scale = problem.scale({}, estimate(plan.pair({}), plan.degree, value, gain));
  const auto expected = [&] {
    const Estimate kernel = estimate(plan.pair({}), plan.degree, 0, gain, twofold_roundoff);
    return std::pair(kernel, problem.output == Output::derivative
                                 ? slope_estimate(plan.pair({}), plan.degree, kernel)
                                 : kernel);
  };
  const double room = problem.accuracy.limit * scale / 2;
  for (double tightening = 1; expected().second.rounding <= room;) {
    const auto [kernel, worst] = expected();
    const double excess =
        std::max(kernel.truncation / (problem.accuracy.tolerance * scale), worst.truncation / room);
    if (excess <= 1) {
      return sweep_twofold(problem, plan, kernel, control.stage(0.2, 1));
    }
    tightening *= 4 * excess;
    const Choice choice = planner.choose(tightening, twofold_degrees);
    if (!(choice.work * tuning::twofold_seconds <= tuning::most_ball_seconds)) {
      break;
    }
    plan = planner.cut(choice);
  }
  return unsolved(problem);
}

}  // namespace

Offer price_twofold(const Problem& problem) {
  const Planner planner(problem.pairs, problem.accuracy.tolerance);
  if (problem.pairs.xs[0].size() * problem.pairs.ys[0].size() == 0) {
    return {};
  }
  // The amplification is not yet known. Doubles fail at about this one.
  const double work = planner.choose(1e4, twofold_degrees).work;
  const double values = problem.output == Output::derivative ? 6 : 1;
  const double seconds = values * work * tuning::twofold_seconds;
  return seconds <= tuning::most_ball_seconds ? Offer{seconds, solve_twofold} : Offer{};
}

}  // namespace freesig::sig
