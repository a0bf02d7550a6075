#pragma once

// Constants that were fitted or chosen, not derived. None affects whether a result is right.
namespace freesig::tuning {

// Predicted seconds on one core. Routes are compared by them, so only their ratios matter much.

/// A Bessel function in doubles, and one in balls with its exact argument.
inline constexpr double line_seconds = 1e-7;
inline constexpr double ball_line_seconds = 2e-5;
/// One multiply-add of the signature sweep in one lane, and in pairs of doubles.
inline constexpr double sweep_seconds = 6e-11;
inline constexpr double twofold_seconds = 1.5e-9;
/// One multiply-add of the diagram recurrence, and one flop of a large matrix product.
inline constexpr double diagram_seconds = 2.5e-11;
inline constexpr double flop_seconds = 1e-11;
/// One multiply-add of balls, in a long dot product.
inline constexpr double ball_seconds(double bits) {
  return 2e-8 + 6e-10 * (bits / 64) * (bits / 64);
}
/// What a derivative costs, in values.
inline constexpr double values_in_a_derivative = 3;

/// Asking more routes costs more than they can save on a job as short as this.
inline constexpr double negligible_seconds = 3e-5;
/// A longer job first solves its largest pair, which is the likeliest to be refused.
inline constexpr double seconds_worth_a_trial = 2;
/// A longer job is announced, and one longer still is refused.
inline constexpr double seconds_worth_a_notice = 60;
inline constexpr double most_sweep_seconds = 86'400;
inline constexpr double most_ball_seconds = 6 * 3'600;
/// A kernel that overflowed on the way nearly always ends too large, so it is worth no long wait.
inline constexpr double most_seconds_after_overflow = 60;

/// Paths are planned together while their spreads are within this ratio, or all below this floor.
/// Wider classes make small paths pay for large ones, and narrower ones leave vector lanes idle.
inline constexpr double class_ratio = 2.5;
inline constexpr double class_floor = 4;

}  // namespace freesig::tuning
