#include <utility>

#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

/// Tensors over the plane in heap order: entry 1 is the vacuum, and 2i + c is i with c in front.
using PlanarState = std::vector<Ball>;

/// Creation less annihilation, which has the same moments as i times the semicircular element.
PlanarState turned(const PlanarState& state, const std::vector<Ball>& direction) {
  PlanarState result(state.size());
  for (std::size_t i = 2; i < state.size(); ++i) {
    add_product(result[i], direction[i % 2], state[i / 2]);
    result[i / 2] -= direction[i % 2] * state[i];
  }
  return result;
}

/// The sum of w[m] V_m, where V_m stands for i^m U_m and V_{m+1} = (i s) V_m + V_{m-1}.
PlanarState chebyshev_sum(PlanarState current, const std::vector<Ball>& direction,
                          const std::vector<Ball>& weights) {
  PlanarState sum(current.size());
  PlanarState previous(current.size());
  for (const Ball& weight : weights) {
    PlanarState next = turned(current, direction);
    for (std::size_t i = 0; i < sum.size(); ++i) {
      add_product(sum[i], weight, current[i]);
      next[i] += previous[i];
    }
    previous = std::exchange(current, std::move(next));
  }
  return sum;
}

/// If `fitted`, the weights past 3 are continued geometrically, as two rational states would.
Truth cut_is_within_bound(const Ingredients& with, const Increments& x, int degree, bool fitted) {
  constexpr int summed = 16;  // leaving out the later weights only makes the bound smaller
  PlanarState state(std::size_t{2} << (x.rows() * degree / 2));
  state[1] = 1;
  Ball two_norms;
  Ball growth = 1;
  for (std::size_t k = 0; k < x.rows(); ++k) {
    const Ball length = sizes_of(section(x, k, k + 1)).length;
    std::vector<Ball> kept;
    Ball squares;
    Ball operator_norm;
    for (int m = 0; m <= summed; ++m) {
      Ball change = with.step_weight(length, m);
      if (m <= degree) {
        kept.push_back(fitted && m > 3 ? kept[m - 1] * kept[3] / kept[2] : change);
        change = fitted && m > 3 ? change - kept.back() : 0;
      }
      squares += change * change;
      operator_norm += (m + 1) * abs(change);
    }
    two_norms += sqrt_nonnegative(squares);
    growth *= 1 + operator_norm;
    state = chebyshev_sum(
        state, {Ball(x(k, 0)) / length, Ball(x.columns() == 2 ? x(k, 1) : 0) / length}, kept);
  }
  return within(with.kernel(x), state[1], two_norms * growth);
}

void check_sd_truncation(Check& check) {
  const Family small{check.size(30U, 600U), 3, 2};
  const Family large{check.size(80U, 2000U), 8, 3};
  check.covers(
      "cuts at degrees 0..4, and a geometric fit to degree 5, multiplied out in Fock space on {}; "
      "the solver at tolerances 1e-2, 1e-5, 1e-8 and 1e-11 on {}",
      small.describe(), large.describe());
  const Ingredients& with = check.with();
  for (const Sample& path : small.paths()) {
    for (int degree = 0; degree <= 5; ++degree) {
      check.decide([&] { return cut_is_within_bound(with, path.x, degree, degree == 5); },
                   fmt::format("degree {} on {}", degree, describe(path.x)));
    }
  }
  for (const Sample& path : large.paths()) {
    for (const double tolerance : {1e-2, 1e-5, 1e-8, 1e-11}) {
      const Estimate estimate = with.sd_estimate(path.x, tolerance);
      const std::string name = fmt::format("tolerance {} on {}", tolerance, describe(path.x));
      check.expect(estimate.truncation <= tolerance, "{}", name);
      check.decide_bound([&] { return with.kernel(path.x) - Ball(estimate.value); },
                         [&] { return Ball(estimate.error()); }, name);
    }
  }
}

}  // namespace

Claim sd_truncation() {
  return {.id = "sd-truncation",
          .source = "freesig",
          .statement =
              "Changing each step's Chebyshev weights by d_k[m] moves the kernel by at most (sum_k "
              "e2_k) prod_k (1 + einf_k), with e2 the l2 norm of d_k and einf the sum of (m+1) "
              "|d_k[m]|. The solver's reported error covers its real one.",
          .method = Method::enclosure,
          .run = check_sd_truncation};
}

}  // namespace freesig::proofs::claims
