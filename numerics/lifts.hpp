#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "freesig/core/matrix.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/spec.hpp"

// Static kernels for KernelSpec::lift. The distance r is in units of KernelSpec::rbf_sigma.
namespace freesig {

/// The smoothness is 1/2, 3/2 or 5/2. With t = r sqrt(2 smoothness), the kernel is exp(-t) times 1,
/// 1 + t or 1 + t + t^2 / 3. The first has a kink at r = 0, where its slope is taken as 0.
[[nodiscard]] std::shared_ptr<const Lift> matern(const Rational& smoothness);

/// (1 + r^2 / (2 alpha))^-alpha, for an alpha from 1e-3 to 1e6.
[[nodiscard]] std::shared_ptr<const Lift> rational_quadratic(const Rational& alpha = 1);

/// "rbf", which gives null, "matern12", "matern32", "matern52", "rq", or "rq" and its alpha: "rq2".
[[nodiscard]] std::shared_ptr<const Lift> parse_lift(std::string_view name);

/// Entry (i, j) of the result is k(row i of p, row j of q). Several threads may call it at once.
using StaticKernel =
    std::function<Matrix<double>(const Matrix<double>& p, const Matrix<double>& q)>;

/// Any positive definite kernel whose values are right to a few roundings of the largest k(p, p).
/// It gives kernels in doubles, but no gradients and no certified digits.
[[nodiscard]] std::shared_ptr<const Lift> function_lift(StaticKernel kernel);

}  // namespace freesig
