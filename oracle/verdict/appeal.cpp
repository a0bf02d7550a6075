#include "freesig/oracle/verdict/appeal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "freesig/oracle/cases/allowance.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/serve.hpp"
#include "freesig/oracle/verdict/refinement.hpp"

namespace freesig::oracle {
namespace {

/// Covers the references in doubles, and points that cutting rounds off their line.
constexpr double finest_tolerance = 1e-9;
constexpr std::size_t rungs_for_a_limit = 5;

/// Each rung has `factor` times the pieces of the one before.
struct LadderPlan {
  std::size_t factor;
  std::size_t enough;
  std::size_t most;
};

LadderPlan plan_for(const Request& request) {
  const std::size_t steps = 2 * (request.longest() - 1) * (request.spec.lead_lag ? 2 : 1);
  if (request.xs.size() * request.ys.size() > 100 || steps > 32) {
    return {4, 4, 16};
  }
  return {2, 16, steps > 8 ? std::size_t{32} : std::size_t{64}};
}

bool is_changed_by_cutting(const Request& request) {
  return request.spec.rbf_sigma || request.spec.lead_lag;
}

/// The numbers that an answer to the cut request holds about the uncut one.
std::vector<double> coarsened(const Request& coarse, std::size_t pieces,
                              const std::vector<double>& fine) {
  std::vector<double> values;
  if (coarse.quantity == Quantity::prefixes) {
    const std::size_t width = (coarse.y().rows() - 1) * pieces + 1;
    for (std::size_t k = 0; k < coarse.value_count(); ++k) {
      values.push_back(fine[(k / coarse.y().rows() * width + k % coarse.y().rows()) * pieces]);
    }
    return values;
  }
  if (coarse.quantity != Quantity::gradient) {
    return fine;
  }
  // A new point moves with the two ends of its step.
  auto slope = fine.begin();
  for (const Points* path : {&coarse.x(), &coarse.y()}) {
    Points sums(path->rows(), path->columns());
    for (std::size_t i = 0; i <= (path->rows() - 1) * pieces; ++i) {
      const double share = static_cast<double>(i % pieces) / static_cast<double>(pieces);
      for (std::size_t c = 0; c < path->columns(); ++c, ++slope) {
        sums(i / pieces, c) += (1 - share) * *slope;
        sums((i + pieces - 1) / pieces, c) += share * *slope;
      }
    }
    values.insert(values.end(), sums.entries().begin(), sums.entries().end());
  }
  return values;
}

struct Attempt {
  Request request;
  std::size_t pieces;
  std::vector<double> expected;
  /// Signed, and relative to max(1, |value|) of the uncut request.
  std::vector<double> errors;
  double allowed;

  [[nodiscard]] std::size_t worst() const {
    return std::ranges::max_element(errors, {}, [](double e) { return std::abs(e); }) -
           errors.begin();
  }
  [[nodiscard]] double error() const { return std::abs(errors[worst()]); }
};

class Hearing {
 public:
  Hearing(const Observation& coarse, double order, const Settings& settings)
      : coarse_(coarse), order_(order), settings_(settings), plan_(plan_for(coarse.request())) {
    record(coarse.request(), 1, nearest_doubles(coarse.item.expected),
           nearest_doubles(coarse.reply.values));
  }

  Appeal run(const std::function<Reply(Request)>& ask) && {
    bool cut_short = false;
    while (last().pieces < plan_.most && !is_settled() && !cut_short) {
      cut_short = !climb(ask);
    }
    Appeal appeal;
    const bool diverges = has_wrong_limit();
    if (attempts_.size() > 1 && !diverges && !has_jumped()) {
      appeal.order = falls_at(order_share) ? observed_order() : 0;
      appeal.ruling = falls_at(order_share * order_) ? Ruling::upheld : Ruling::refused;
    } else if (attempts_.size() > 1) {
      appeal.ruling = Ruling::refused;
    }
    if (appeal.ruling == Ruling::refused && !diverges && !has_jumped() &&
        (last().pieces < plan_.enough || !has_short_steps())) {
      appeal.ruling = Ruling::unheard;
    }
    if (appeal.ruling == Ruling::refused && appeal.order == 0) {
      appeal.limit = limit();
    }
    return appeal;
  }

 private:
  [[nodiscard]] const Attempt& last() const { return attempts_.back(); }
  [[nodiscard]] double size_of(std::size_t entry) const {
    return std::max(1.0, std::abs(coarse_.item.expected[entry].nearest));
  }

  [[nodiscard]] double allowed_for(const Request& request, std::size_t pieces) const {
    return std::max(settings_.tolerance, finest_tolerance) +
           working_allowance(request, coarse_.item.rounding * static_cast<double>(pieces),
                             settings_) /
               size_of(coarse_.worst);
  }

  void record(Request request, std::size_t pieces, std::vector<double> expected,
              std::vector<double> observed) {
    for (std::size_t i = 0; i < observed.size(); ++i) {
      observed[i] = (observed[i] - expected[i]) / size_of(i);
    }
    const double allowed = allowed_for(request, pieces);
    attempts_.push_back(
        {std::move(request), pieces, std::move(expected), std::move(observed), allowed});
  }

  bool climb(const std::function<Reply(Request)>& ask) {
    const Request& original = coarse_.request();
    const std::size_t pieces = last().pieces * plan_.factor;
    Request request = refined(original, pieces);
    request.id += fmt::format("-cut-{}", pieces);
    // In float32, a finer grid would be allowed as much as the error that is to be explained.
    if (settings_.precision == Arithmetic::float32 && attempts_.size() > 1 &&
        (last().pieces >= 8 || falls_at(order_share * order_)) &&
        allowed_for(request, pieces) > last().error() / 4) {
      plan_.enough = plan_.most = last().pieces;
      return false;
    }
    const std::vector<double> observed = nearest_doubles(ask(request).values);
    if (observed.size() !=
            (request.is_row() ? coarse_.item.expected.size() : request.value_count()) ||
        !std::ranges::all_of(observed, [](double value) { return std::isfinite(value); })) {
      return false;
    }
    std::vector<double> expected = attempts_.front().expected;
    if (is_changed_by_cutting(request)) {
      const Reply own = own_reply(request, default_tolerance, {settings_.control.threads});
      if (own.values.empty()) {
        return false;
      }
      expected = coarsened(original, pieces, nearest_doubles(own.values));
    }
    record(std::move(request), pieces, std::move(expected), coarsened(original, pieces, observed));
    return true;
  }

  [[nodiscard]] bool is_settled() const {
    return attempts_.size() > 1 && (last().error() <= last().allowed ||
                                    (last().pieces >= plan_.enough &&
                                     falls_at(order_share * order_) && !has_wrong_limit()));
  }

  /// An error that passes through zero is small by chance, so any earlier rung may be the start.
  [[nodiscard]] bool falls_at(double order) const {
    return std::ranges::any_of(attempts_, [&](const Attempt& earlier) {
      const auto ratio = static_cast<double>(last().pieces) / static_cast<double>(earlier.pieces);
      return (ratio >= 4 || earlier.pieces == 1) &&
             last().error() <= earlier.error() / std::pow(ratio, order) + last().allowed;
    });
  }

  /// The last that is plainly one: rounding may have taken over on the finest rungs.
  [[nodiscard]] double observed_order() const {
    for (std::size_t k = attempts_.size() - 1; k > 0; --k) {
      const double order =
          std::log(attempts_[k - 1].error() / attempts_[k].error()) / std::log(plan_.factor);
      if (attempts_[k - 1].error() > attempts_[k - 1].allowed && order > 0.4) {
        return order;
      }
    }
    return 0;
  }

  /// An error that vanishes at once was a fault of the uncut input, and no discretisation.
  [[nodiscard]] bool has_jumped() const {
    const double noise = last().allowed - std::max(settings_.tolerance, finest_tolerance);
    return last().error() <= last().allowed &&
           (last().error() + noise) * std::pow(plan_.factor, order_ + 12) <
               attempts_[attempts_.size() - 2].error();
  }

  [[nodiscard]] bool has_wrong_limit() const {
    std::vector<Rung> rungs;
    const std::size_t entry = last().worst();
    for (const Attempt& attempt : attempts_) {
      rungs.push_back({attempt.errors[entry], attempt.allowed});
    }
    return rungs.size() >= rungs_for_a_limit &&
           study("", 0, rungs, settings_.precision).convergence == Convergence::wrong_limit;
  }

  /// An order shows only once the squared steps sum to little. That the error has stopped moving
  /// shows sooner.
  [[nodiscard]] bool has_short_steps() const {
    const Request& request = last().request;
    const double squares = power_sum(step_lengths(request.xs, request.spec), 2) +
                           power_sum(step_lengths(request.ys, request.spec), 2);
    const double change = std::abs(last().error() - attempts_[attempts_.size() - 2].error());
    return squares <= (change < last().error() / 8 ? 1 : 0.125);
  }

  [[nodiscard]] std::optional<Symptom> limit() const {
    const Request& original = coarse_.request();
    const bool is_changed = is_changed_by_cutting(original);
    if (original.xs.size() * original.ys.size() > 100 || last().request.longest() > 200 ||
        (is_changed && last().request.value_count() != original.value_count())) {
      return std::nullopt;
    }
    Symptom symptom{is_changed ? last().request : original, last().expected, last().expected};
    const std::vector<double>& before = attempts_[attempts_.size() - 2].errors;
    const double weight = settings_.order ? 1 / (std::pow(plan_.factor, order_) - 1) : 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      const double error = last().errors[i];
      symptom.observed[i] += (error + weight * (error - before[i])) * size_of(i);
    }
    return symptom;
  }

  const Observation& coarse_;
  double order_;
  const Settings& settings_;
  LadderPlan plan_;
  std::vector<Attempt> attempts_;
};

}  // namespace

Appeal hear_appeal(const Observation& coarse, double order, const Settings& settings,
                   const std::function<Reply(Request)>& ask) {
  if (coarse.request().quantity == Quantity::scheme || coarse.request().longest() == 1) {
    return {Ruling::refused};
  }
  // Cutting does not make this lift's path any smoother, so it shows no order.
  if (coarse.request().lift_name == "matern12") {
    return {Ruling::unheard};
  }
  return Hearing(coarse, order, settings).run(ask);
}

}  // namespace freesig::oracle
