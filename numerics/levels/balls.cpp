#include <algorithm>
#include <cmath>
#include <functional>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/levels/recurrence.hpp"
#include "freesig/numerics/levels/solver.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/series.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::levels {
namespace {

/// Calls attempt() at a rising precision, until it says that it is accurate.
void until_accurate(long bits, const std::function<bool()>& attempt) {
  constexpr long most_lost_bits = 1 << 16;
  for (long spare = 64; spare <= most_lost_bits; spare *= 4) {
    const Precision precision(bits + spare);
    if (attempt()) return;
  }
}

bool is_within(const Ball& ball, long bits) {
  return certainly_less_equal(ldexp(ball.radius(), bits), max(1, ball.lower_abs()));
}

void require_cells(const ExactSteps& x, const ExactSteps& y, double balls_each) {
  require_memory(static_cast<double>(x.size() * y.size()) * balls_each * 2 * sizeof(Ball),
                 "the table of inner products", "shorten the paths");
}

Ball signature_sum(const ExactSteps& x, const ExactSteps& y, std::size_t level, long bits,
                   const Control& control) {
  require_cells(x, y, 1);
  Ball kernel;
  until_accurate(bits, [&] {
    const Matrix<Ball> products = ball_inner_products(x, y, control);
    Recurrence<Ball> recurrence(level, y.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      recurrence.cross_row(products.row(i).data(), [](std::size_t) {});
      control.report(static_cast<double>(i) / static_cast<double>(x.size()));
    }
    kernel = recurrence.finish([](std::size_t) {});
    return is_within(kernel, bits);
  });
  return kernel;
}

PairDerivative signature_slopes(const ExactSteps& x, const ExactSteps& y, std::size_t level,
                                long bits, long shift) {
  require_cells(x, y, static_cast<double>(level * level + 2));
  PairDerivative found;
  until_accurate(bits, [&] {
    Matrix<Ball> by_products(x.size(), y.size());
    const Ball kernel =
        Recurrence<Ball>(level, y.size())
            .differentiate(ball_inner_products(x, y), by_products, [](std::size_t) {});
    const long exponent = std::max(exponent_for(kernel), shift);
    std::for_each_n(by_products.data(), by_products.entries().size(),
                    [&](Ball& slope) { slope = ldexp(slope, -exponent); });
    found = sig::pulled_back(x, y, by_products, rounded(kernel, exponent), 0);
    found.exponent = exponent;
    return is_within(kernel, bits) &&
           std::ranges::all_of(by_products.entries(),
                               [&](const Ball& slope) { return is_within(slope, bits + 48); });
  });
  return found;
}

Ball schwinger_dyson_sum(const ExactSteps& x, const ExactSteps& y, int level, long bits,
                         const Control& control) {
  Ball kernel;
  until_accurate(bits, [&] {
    kernel = sd::enclose_to_level(x, y, level, control);
    return is_within(kernel, bits);
  });
  return kernel;
}

Solution solve_in_balls(const Problem& problem, const Control& control) {
  const int level = problem.spec->level.value_or(0);
  const long bits = problem.accuracy.bits();
  const auto row = [&](Pair pair) { return problem.exact(problem.x_sources[pair.row]); };
  const auto column = [&](Pair pair) { return problem.exact(problem.y_sources[pair.column]); };
  if (problem.output == Output::derivative) {
    return differentiate_each(problem, control, [&](Pair pair, const Control&) {
      return signature_slopes(row(pair), column(pair), level, bits, problem.shift(pair));
    });
  }
  return enclose_each(problem, control, [&](Pair pair, const Control& inner) {
    return enclose(problem.spec->kind, row(pair), column(pair), level, bits, inner);
  });
}

}  // namespace

Ball enclose(Kind kind, const ExactSteps& x, const ExactSteps& y, int level, long bits,
             const Control& control) {
  switch (kind) {
    case Kind::sd:
      return schwinger_dyson_sum(x, y, level, bits, control);
    case Kind::sig:
      return signature_sum(x, y, level, bits, control);
  }
  return unbounded();
}

Offer price_balls(const Problem& problem) {
  const int level = problem.spec->level.value_or(0);
  double work = sweep_work(problem.pairs, level) * problem.effort();
  if (problem.spec->kind == Kind::sd) {
    if (problem.output == Output::derivative) {
      return Offer::refused("the Schwinger-Dyson kernel cut at a level has no gradient");
    }
    const auto longest = [](std::span<const Steps> paths) -> const Steps& {
      return *std::ranges::max_element(paths, {}, &Steps::size);
    };
    work = static_cast<double>(problem.pairs.size()) * tuning::balls_in_a_fraction *
           sd::series_operations(longest(problem.pairs.xs), longest(problem.pairs.ys), level);
  }
  const double seconds = work * tuning::ball_seconds(problem.accuracy.bits() + 64.0);
  if (!(seconds <= tuning::most_ball_seconds)) {
    return Offer::refused(
        "these kernels cut at a level would take many hours; lower the level, or use shorter or "
        "smaller paths");
  }
  return {seconds, solve_in_balls};
}

}  // namespace freesig::levels
