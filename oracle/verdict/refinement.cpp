#include "freesig/oracle/verdict/refinement.hpp"

#include <algorithm>
#include <cmath>

#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

constexpr double slowest_order = 0.4;
constexpr double fastest_order = 24;
constexpr double model_margin = 30;

// Richardson's extrapolation of a sequence whose error is near c 2^(-order k).
std::vector<double> extrapolated(const std::vector<double>& values, double order) {
  std::vector<double> better;
  for (std::size_t k = 1; k < values.size(); ++k) {
    better.push_back(values[k] + (values[k] - values[k - 1]) / (std::exp2(order) - 1));
  }
  return better;
}

// In float32 the finer rungs are all rounding, and the first two are too coarse to show an order.
void read_coarse_rungs(Study& result, std::span<const Rung> rungs) {
  std::size_t within = rungs.size() - 1;
  while (within > 0 && result.errors[within - 1] <= rungs[within - 1].allowed) {
    --within;
  }
  if (within <= 2) {
    result.convergence = Convergence::within_tolerance;
    return;
  }
  for (std::size_t k = 1; k <= within; ++k) {
    result.order = std::max(result.order, std::log2(result.errors[k - 1] / result.errors[k]));
  }
  result.convergence =
      result.order > slowest_order ? Convergence::right_limit : Convergence::unclear;
}

}  // namespace

Rung rung_of(const Observation& seen, double tolerance) {
  return {std::copysign(seen.error, seen.observed().nearest - seen.expected().nearest),
          allowed_error(seen.expected(), seen.rounding, tolerance)};
}

Study study(const std::string& id, double truth, std::span<const Rung> rungs,
            Arithmetic precision) {
  const double scale = std::max(1.0, std::abs(truth));
  const double allowed = rungs.back().allowed;
  Study result{.id = id, .limit = truth, .expected = truth};
  std::vector<double> signed_errors;
  for (const Rung& rung : rungs) {
    result.errors.push_back(std::abs(rung.signed_error));
    signed_errors.push_back(rung.signed_error);
  }
  const std::vector<double>& errors = result.errors;
  const std::size_t last = errors.size() - 1;
  const auto order_after = [&](std::size_t k) {
    return std::log2(errors[k] / std::max(errors[k + 1], allowed * 1e-9));
  };

  if (precision == Arithmetic::float32 && errors[last] <= allowed) {
    read_coarse_rungs(result, rungs);
    return result;
  }
  if (std::ranges::max(errors) <= allowed) {
    result.convergence = Convergence::within_tolerance;
    return result;
  }
  if (errors[last] <= allowed) {
    // The finest rungs show the order best, unless rounding has taken over there.
    std::size_t k = last - 1;
    while (
        k > 0 && errors[k] <= allowed &&
        !(order_after(k) > slowest_order && std::abs(order_after(k) - order_after(k - 1)) < 0.2)) {
      --k;
    }
    // An error that vanishes in one jump is a fault at that rung, and no discretisation.
    if (order_after(k) <= fastest_order) {
      result.convergence = Convergence::right_limit;
      result.order = order_after(k);
    }
    return result;
  }

  const auto change = [&](std::size_t k) { return signed_errors[k] - signed_errors[k - 1]; };
  double limit = signed_errors[last];
  double doubt = std::abs(change(last)) + std::abs(change(last - 1));
  const double own_order = std::log2(change(last - 1) / change(last));
  // Where the error turns round, one ratio of changes can be anything.
  const bool steady = std::abs(own_order - std::log2(change(last - 2) / change(last - 1))) < 0.5;
  if (own_order > slowest_order && steady && doubt > 1e-3 * errors[last]) {
    // An order fitted to these very rungs would hide the doubt, so only whole ones are removed.
    const double order = std::max(1.0, std::floor(own_order + order_slack));
    const std::vector<double> better = extrapolated(extrapolated(signed_errors, order), order + 1);
    limit = better.back();
    const auto end = better.rbegin();
    doubt = std::max(std::abs(end[0] - end[1]), std::abs(end[1] - end[2]) / std::exp2(order + 3));
    result.order = own_order;
  }
  if (std::abs(limit) > 10 * doubt + allowed) {
    result.convergence = Convergence::wrong_limit;
    result.limit = truth + limit * scale;
  } else if (order_after(last - 1) > slowest_order && order_after(last - 2) > slowest_order) {
    result.convergence = Convergence::right_limit;
    result.order = order_after(last - 1);
  }
  return result;
}

bool meets_order(const Study& study, double order) {
  return study.convergence == Convergence::within_tolerance ||
         (study.convergence == Convergence::right_limit && study.order >= order - order_slack);
}

double ErrorModel::coarseness(const Request& request) const {
  return power_sum(step_lengths(request.xs, request.spec), order_ + 1) +
         power_sum(step_lengths(request.ys, request.spec), order_ + 1);
}

void ErrorModel::calibrate(const Observation& rung) {
  if (rung.verdict == Verdict::wrong_value) {
    constant_ = std::max(constant_, rung.error / coarseness(rung.request()));
  }
}

bool ErrorModel::covers(const Request& request) {
  double longest = 0;
  double length = 0;
  double extent = 0;
  for (const auto* side : {&request.xs, &request.ys}) {
    const std::vector<double> steps = step_lengths(*side, request.spec);
    const double own_longest = steps.empty() ? 0 : std::ranges::max(steps);
    longest = std::max(longest, own_longest);
    length += power_sum(steps, 1);
    extent += power_sum(steps, 1) * own_longest;
  }
  return longest <= 1 && extent <= 6 && length <= 30;
}

double ErrorModel::allowance(const Request& request) const {
  return model_margin * constant_ * coarseness(request);
}

}  // namespace freesig::oracle
