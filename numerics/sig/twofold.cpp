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
#include "freesig/numerics/sig/words_sweep.hpp"

namespace freesig::sig {
namespace {

// Its operations err by a few times 2^-106, and by more in a long sum.
constexpr double twofold_roundoff = 0x1p-101;

/// Each piece's share of its step.
std::vector<Twofold> shares_of(const CutPath& path) {
  std::vector<Twofold> shares;
  for (const Piece& piece : path.pieces) {
    shares.push_back(TwofoldCells::reciprocal(std::lround(1 / piece.fraction)));
  }
  return shares;
}

/// `kernel` holds the errors that the plan is expected to leave.
Solution sweep_twofold(const Problem& problem, const SweepPlan& plan, Estimate kernel,
                       const Control& control) {
  const Precision precision(128);
  const PathPair pair = plan.pair({});
  const WordsPath<2> x(*pair.x, problem.exact(problem.x_sources[0]));
  const WordsPath<2> y(*pair.y, problem.exact(problem.y_sources[0]));
  const WordsPair<2> both(x, y);
  const double slope_error = slope_estimate(pair, plan.degree, kernel).error();
  const auto finish = [&](const Twofold& value) {
    kernel.value = value.word[0];
    kernel.rounding += unit_roundoff * std::abs(value.word[0]);
    return kernel;
  };
  if (problem.output != Output::derivative) {
    return {.values = {1, 1, finish(both.kernel(plan.degree, control))}};
  }
  return differentiate_each(problem, control, [&](Pair, const Control& inner) {
    const auto product = [&](std::size_t i, std::size_t j) { return piece_product(both, i, j); };
    const CutSweep<Twofold, TwofoldCells> sweep(product, Degrees(pair.x->size(), plan.degree),
                                                Degrees(pair.y->size(), plan.degree));
    const std::vector<Twofold> x_shares = shares_of(*pair.x);
    const std::vector<Twofold> y_shares = shares_of(*pair.y);
    Matrix<Twofold> sums(x.exact.size(), y.exact.size());
    const Twofold value = sweep.differentiate(
        [&](std::size_t i, std::size_t j, const Twofold& slope) {
          sums(pair.x->pieces[i].step, pair.y->pieces[j].step) += slope * x_shares[i] * y_shares[j];
        },
        inner);
    Matrix<Ball> by_products(sums.rows(), sums.columns());
    std::ranges::transform(sums.entries(), by_products.data(), &Twofold::exactly);
    return pulled_back(x.exact, y.exact, by_products, finish(value), slope_error);
  });
}

Solution solve_twofold(const Problem& problem, const Control& control) {
  const Planner planner(problem.pairs, std::min(problem.accuracy.tolerance, default_tolerance));
  SweepPlan plan = planner.cut(planner.choose(1, degrees));
  const auto measured = SkewedSweep(plan.pair({}), plan.degree, control.stage(0, 0.2)).measure();
  const double scale =
      problem.scale({}, estimate(plan.pair({}), plan.degree, measured.value, measured.gain));
  const auto expected = [&] {
    const Estimate kernel =
        estimate(plan.pair({}), plan.degree, 0, measured.gain, twofold_roundoff);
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
    if (!(choice.work * tuning::words_seconds[1] <= tuning::most_ball_seconds)) {
      break;
    }
    plan = planner.cut(choice);
  }
  return unsolved(problem);
}

}  // namespace

Twofold piece_product(const WordsPair<2>& pair, std::size_t i, std::size_t j) {
  const WordsPath<2>& x = pair.x();
  const WordsPath<2>& y = pair.y();
  Twofold g;
  WordsAlgebra::dot(g, &x.pieces(i, 0), 1, &y.pieces(j, 0), 1, x.pieces.columns());
  return x.exact.is_linear() ? g : g * pair.lifted()(x.cut->pieces[i].step, y.cut->pieces[j].step);
}

Offer price_twofold(const Problem& problem) {
  const Planner planner(problem.pairs, problem.accuracy.tolerance);
  if (problem.pairs.xs[0].size() * problem.pairs.ys[0].size() == 0) {
    return {};
  }
  // The amplification is not yet known. Doubles fail at about this one.
  const double work = planner.choose(1e4, twofold_degrees).work;
  const double values = problem.output == Output::derivative ? 25 : 1;
  const double seconds = values * work * tuning::words_seconds[1];
  return seconds <= tuning::most_ball_seconds ? Offer{seconds, solve_twofold} : Offer{};
}

}  // namespace freesig::sig
