#pragma once

#include <string>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/statistics.hpp"

// Gram matrices and statistics in balls. As for certified_kernel, the radius of each result is at
// most 10^-digits max(1, |result|) / 16.
namespace freesig {

struct CertifiedMatrix {
  Matrix<Ball> entries;
  /// The routes that computed them, each once.
  std::vector<std::string> routes;

  /// One more place than asked for keeps the rounding of each printed value well inside 10^-digits.
  [[nodiscard]] Matrix<Decimal> to_decimals(int digits, const Control& control = {}) const;
};

/// As certified_kernel, in one entry. Without `other` it is the Schwinger-Dyson kernel of one path.
[[nodiscard]] CertifiedMatrix certified_pair(const Path& x, const Path* other,
                                             const KernelSpec& spec, int digits,
                                             const Control& control = {});

/// As gram, or as normalized_gram. An empty `ys` stands for `xs` again.
[[nodiscard]] CertifiedMatrix certified_gram(Paths xs, Paths ys, const KernelSpec& spec, int digits,
                                             bool normalize = false, const Control& control = {});

/// As mmd2, in one entry. The tolerance of the options is not used.
[[nodiscard]] CertifiedMatrix certified_mmd2(Paths xs, Paths ys, const KernelSpec& spec, int digits,
                                             const StatisticOptions& options = {},
                                             const Control& control = {});

}  // namespace freesig
