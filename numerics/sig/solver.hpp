#pragma once

#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/problem/prefixes.hpp"
#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/sig/errors.hpp"

/// The signature kernel <S(x), S(y)>. docs/methods-sig.md derives the recurrence and its errors.
namespace freesig::sig {

inline constexpr const char* too_long =
    "these signature kernels would take days; use fewer, shorter or smaller paths";

/// Solves the scheduled pairs on a plan, and puts their estimates in the table.
using Fill = void (*)(const Problem& problem, const SweepPlan& plan, const Schedule& schedule,
                      const Control& control, Matrix<Estimate>& table);
void fill_gram(const Problem& problem, const SweepPlan& plan, const Schedule& schedule,
               const Control& control, Matrix<Estimate>& table);

/// The sweep in doubles. Pairs that were cut too coarsely are solved again.
[[nodiscard]] Offer price(const Problem& problem, Fill fill);
[[nodiscard]] Solution differentiate(const Problem& problem, const SweepPlan& plan,
                                     const Control& control);
/// The sweep in pairs of doubles, for one pair.
[[nodiscard]] Offer price_twofold(const Problem& problem);
/// Balls from a sweep on midpoints of 1 to 4 doubles each, with a proved error.
[[nodiscard]] Offer price_proved(const Problem& problem, std::size_t words);

[[nodiscard]] PrefixKernels prefix_kernels(const Prefixes& x, const Prefixes& y, Accuracy accuracy,
                                           const Announce& announce, const Control& control);

/// A radius of at most 2^-bits max(2^floor, |K|).
struct Goal {
  long bits = 0;
  long floor = 0;
};

[[nodiscard]] Ball enclose(const ExactSteps& x, const ExactSteps& y, Goal goal,
                           const Control& control = {});
[[nodiscard]] PairDerivative enclose_derivative(const ExactSteps& x, const ExactSteps& y, Goal goal,
                                                const Control& control = {});
/// The predicted time of `enclose` on all the pairs, or infinity if that is plainly over `budget`.
[[nodiscard]] double enclosure_seconds(const PairSet& pairs, long bits, double budget);

/// From derivatives by the inner products, with the rounding to doubles added to `error`.
[[nodiscard]] PairDerivative pulled_back(const ExactSteps& x, const ExactSteps& y,
                                         const Matrix<Ball>& by_products, const Estimate& kernel,
                                         double error);

/// The inner products of the two signatures at each level from 0 to `level`.
[[nodiscard]] std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                                const Control& control = {});

}  // namespace freesig::sig
