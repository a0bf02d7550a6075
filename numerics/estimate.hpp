#pragma once

namespace freesig {

/// A result in doubles. Its real error is at most error(), which is at most
/// max(2 tolerance, 1e-9) of its scale; docs/accuracy.md says what that rests on. It is not
/// certified.
struct Estimate {
  double value = 0;
  double truncation = 0;
  double rounding = 0;
  /// The method that computed it or, for a sum, the most precise one among its terms.
  const char* route = "";

  [[nodiscard]] double error() const { return truncation + rounding; }
};

}  // namespace freesig
