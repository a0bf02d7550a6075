#include "freesig/numerics/sd/plan.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numbers>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/sd/allocation.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/diagram_cell.hpp"

namespace freesig::sd {
namespace {

// Where doubles and balls differ.
double magnitude(double x) { return std::abs(x); }
Ball magnitude(const Ball& x) { return x.upper_abs(); }
bool is_below(double a, double b) { return a < b; }
bool is_below(const Ball& a, const Ball& b) { return certainly_less(a, b); }
void widen(double& /*x*/, double /*error*/) {}
void widen(Ball& x, const Ball& error) { x.add_error(error); }
double precision_unit(double /*type*/) { return std::numeric_limits<double>::epsilon() / 4; }
Ball precision_unit(const Ball& /*type*/) { return ldexp(Ball(1), -Precision::current()); }

/// 0F1(; order + 2; -square). Once the terms shrink they alternate, so the next bounds the rest.
template <class Real>
Real bessel_series(const Real& square, std::size_t order) {
  const Real negligible = precision_unit(square);
  Real sum(0);
  Real term(1);
  for (std::size_t r = 1;; ++r) {
    const Real divisor(r * (order + 1 + r));
    if (is_below(magnitude(term), negligible) && is_below(square, divisor)) {
      widen(sum, term);
      return sum;
    }
    sum += term;
    term *= -square / divisor;
  }
}

/// The weights w[m] = (m + 1) J_{m+1}(2h) / h for m <= top, by the downward recurrence.
template <class Real>
struct Weights {
  std::vector<Real> values;
  Real tail;  // at least the sum of (m + 1) |w[m]| over m > top, given that top > 2h + 1

  Weights(const Real& length, std::size_t top) : values(top + 2) {
    const Real square = length * length;
    values[top + 1] = bessel_series(square, top + 1);
    values[top] = bessel_series(square, top);
    for (std::size_t m = top; m > 0; --m) {
      values[m - 1] = values[m] - square / Real((m + 1) * (m + 2)) * values[m + 1];
    }
    values.pop_back();
    Real power(1);  // h^m / m!, which bounds |w[m]|
    for (std::size_t m = 0; m <= top; ++m) {
      values[m] *= power;
      power *= length / Real(m + 1);
    }
    tail = power * Real(2 * (top + 2));
  }
};

Weights<double> weights_for(double length, std::size_t top, const Storage& /*stored*/) {
  return {length, top};
}
/// A long step's series cancels, and a ring that stores its weights has no bits to spare for that.
Weights<Ball> weights_for(const Ball& length, std::size_t top, const Storage& stored) {
  const Precision guard(Precision::current() + (stored ? 6 * std::lround(length.to_double()) : 0));
  return {length, top};
}

/// The feedback that continues w[1..q] exactly as far as w[2q - 1].
template <class Real>
std::vector<Real> fit_feedback(const std::vector<Real>& w, std::size_t states) {
  const std::size_t inner = states - 1;
  std::vector<Real> hankel;
  hankel.reserve(inner * inner);
  for (std::size_t a = 0; a < inner; ++a) {
    hankel.insert(hankel.end(), &w[2 + a], &w[2 + a + inner]);
  }
  std::vector<Real> feedback(&w[states + 1], &w[2 * states]);
  if constexpr (std::is_same_v<Real, double>) {
    solve_in_place(inner, hankel.data(), feedback.data());
  } else {
    // Any feedback is valid, since the bound is found afterwards: radii would only get in the way.
    const auto to_midpoint = [](Ball& x) { x = (x * Ball(1)).midpoint(); };
    std::ranges::for_each(hankel, to_midpoint);
    std::ranges::for_each(feedback, to_midpoint);
    {
      const Precision elimination(Precision::current() + 16 * static_cast<long>(states));
      solve_in_place(inner, hankel.data(), feedback.data());
    }
    std::ranges::for_each(feedback, to_midpoint);
  }
  return feedback;
}

/// A vertex, and the 2-norm and operator norm of the difference from the exponential it stands for.
template <class Real>
struct Fit {
  Vertex<Real> vertex;
  Real two_norm;
  Real operator_norm;
};

/// Nothing if the feedback is too large for the bound on its tail, or for the cell's elimination.
template <class Real>
std::optional<Fit<Real>> fit_vertex(const Real& length, const Allotment& allotment,
                                    const Storage& stored) {
  const std::size_t states = allotment.states;
  const std::size_t inner = states - 1;
  const std::size_t top = 4 * states + 4;
  const Weights<Real> weights = weights_for(length, top, stored);
  const std::vector<Real>& w = weights.values;
  std::vector<Real> feedback = allotment.rational ? fit_feedback(w, states) : std::vector<Real>();
  std::vector<Real> fitted = w;
  Real squares(0);
  Real operator_norm(0);
  const auto account = [&](std::size_t m) {
    const Real difference = magnitude(w[m] - fitted[m]);
    add_product(squares, difference, difference);
    add_product(operator_norm, Real(m + 1), difference);
  };
  std::vector<Real> stored_feedback;
  if constexpr (std::is_same_v<Real, Ball>) {
    if (stored) {
      std::ranges::transform(feedback, std::back_inserter(stored_feedback), stored);
      for (std::size_t m = 0; m <= states; ++m) {
        fitted[m] = stored(w[m]);
        account(m);
      }
    }
  }
  const std::vector<Real>& used = stored_feedback.empty() ? feedback : stored_feedback;
  Real contraction(0);
  for (const Real& coefficient : used) {
    contraction += magnitude(coefficient);
  }
  if (!is_below(contraction, Real(1))) {
    return std::nullopt;
  }

  Real window(0);  // the sum of the last q - 1 fitted magnitudes
  for (std::size_t m = states + 1; m <= top; ++m) {
    Real next(0);
    for (std::size_t b = 0; b < used.size(); ++b) {
      add_product(next, used[b], fitted[m - inner + b]);
    }
    if (m + inner > top) {
      window += magnitude(next);
    }
    fitted[m] = std::move(next);
    account(m);
  }
  // Past `top`, each run of q - 1 fitted weights is at most `contraction` times the run before.
  const Real slack = Real(1) - contraction;
  const Real tail = weights.tail + window * Real(inner) * contraction / slack *
                                       (Real(top + 1) + Real(inner) / slack);
  using std::sqrt;
  return Fit<Real>{{w[0], {&w[1], &w[states + 1]}, std::move(feedback), 0, Real(0)},
                   sqrt(magnitude(squares)) + tail,
                   operator_norm + tail};
}

template <class Real>
std::optional<FittedChain<Real>> fit_path(std::span<const Real> lengths,
                                          std::span<const Allotment> allotments,
                                          const Storage& stored = nullptr) {
  std::vector<Vertex<Real>> vertices;
  vertices.reserve(lengths.size() + 1);
  Real error(0);
  Real growth(1);
  for (std::size_t step = 0; step < lengths.size(); ++step) {
    const auto pieces = static_cast<std::size_t>(allotments[step].pieces);
    std::optional<Fit<Real>> fit =
        fit_vertex(lengths[step] / Real(pieces), allotments[step], stored);
    if (!fit) {
      return std::nullopt;
    }
    fit->vertex.step = step;
    fit->vertex.pieces = pieces;
    fit->vertex.direction = Real(1) / lengths[step];
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      error += fit->two_norm;
      growth *= Real(1) + fit->operator_norm;
    }
    for (std::size_t piece = 1; piece < pieces; ++piece) {
      vertices.push_back(fit->vertex);
    }
    vertices.push_back(std::move(fit->vertex));
  }
  return FittedChain<Real>{Chain<Real>(std::move(vertices)), error, growth};
}

// 2 * 0.45 * 1.05^2 is less than 1.
constexpr double share_of_each_path = 0.45;
constexpr double largest_growth = 1.05;

double log_path_budget(double log_tolerance) {
  return std::min(log_tolerance + std::log(share_of_each_path), std::log(2e-3));
}

/// A step this short is given this length, so that its direction is a finite vector of norm <= 1.
/// That moves the kernel by 1e-60.
std::vector<double> clamped(std::span<const double> lengths) {
  std::vector<double> result(lengths.begin(), lengths.end());
  for (double& length : result) {
    length = std::max(length, 1e-30);
  }
  return result;
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) {
    value = std::log(value);
  }
  return values;
}

}  // namespace

double planned_states(std::span<const double> lengths, double tolerance) {
  return total_states(allocate(logarithms(clamped(lengths)), log_path_budget(std::log(tolerance)),
                               StateKinds::unrolled));
}

double enclosed_states(std::span<const double> lengths, long bits, StateKinds kinds) {
  return total_states(allocate(logarithms(clamped(lengths)),
                               log_path_budget(-static_cast<double>(bits) * std::numbers::ln2),
                               kinds));
}

FittedChain<double> plan(std::span<const double> lengths, double tolerance) {
  require_table_memory(static_cast<double>(lengths.size()), sizeof(double));
  const std::vector<double> positive = clamped(lengths);
  const std::vector<double> log_lengths = logarithms(positive);
  double log_budget = log_path_budget(std::log(tolerance));
  for (int attempt = 0; attempt < 40; ++attempt, log_budget -= 0.5) {
    const auto allotments = allocate(log_lengths, log_budget, StateKinds::unrolled);
    require_table_memory(total_states(allotments), sizeof(double));
    auto result = fit_path<double>(positive, allotments);
    if (result && result->error <= share_of_each_path * tolerance &&
        result->growth <= largest_growth) {
      return std::move(*result);
    }
  }
  throw LimitError("no choice of states meets the tolerance in doubles; ask for --digits");
}

std::optional<FittedChain<Ball>> plan(std::span<const Ball> lengths, long bits, StateKinds kinds,
                                      const Storage& stored) {
  std::vector<double> log_lengths;
  for (const Ball& length : lengths) {
    log_lengths.push_back(log(length.upper_abs()).to_double());
  }
  const Ball allowed = ldexp(Ball(share_of_each_path), -bits);
  double log_budget = log_path_budget(-static_cast<double>(bits) * std::numbers::ln2);
  for (int attempt = 0; attempt < 3; ++attempt, log_budget -= 3) {
    const auto allotments = allocate(log_lengths, log_budget, kinds);
    require_table_memory(total_states(allotments),
                         stored ? sizeof(double) : ball_bytes(Precision::current()));
    auto result = fit_path<Ball>(lengths, allotments, stored);
    if (result && is_below(result->error, allowed) &&
        is_below(result->growth, Ball(largest_growth))) {
      return result;
    }
  }
  return std::nullopt;
}

}  // namespace freesig::sd
