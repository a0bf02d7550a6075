#include "freesig/numerics/gram.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/matrix.hpp"

namespace freesig {
namespace {

void require_room(const Problem& problem) {
  if (problem.pairs.shape == Shape::paired) {
    return;
  }
  require_memory(static_cast<double>(problem.pairs.xs.size()) *
                     static_cast<double>(problem.pairs.ys.size()) *
                     (sizeof(Estimate) +
                      (problem.accuracy.is_certified() ? 3 * sizeof(Ball) : sizeof(double))),
                 "the Gram matrix", "compute it in tiles");
}

Scaled entry_of(const Solution& solution, std::size_t i, std::size_t j) {
  return {solution.values(i, j), solution.exponents.rows() == 0 ? 0 : solution.exponents(i, j)};
}

Norms solve_norms(const Sample& sample, const Problem& whole, bool& is_announced,
                  const Control& control) {
  Problem problem = pose(sample, sample, *whole.spec, whole.accuracy, Shape::paired);
  problem.takes_exponents = whole.takes_exponents;
  const Chooser chooser(problem, control);
  is_announced = is_announced || chooser.announce(control);
  const Solution solution = chooser.solve(control);
  std::vector<Scaled> squares;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    squares.push_back(entry_of(solution, i, 0));
  }
  return Norms(std::move(squares));
}

/// Entries that are accurate relative to the paths' norms. The norms come first, since they set
/// what is asked of the rest and show an overflow soonest. Small paths need not know theirs.
struct ScaledByNorms {
  Norms rows;
  Norms columns;
  Solution solution;

  ScaledByNorms(const Sample& xs, const Sample& ys, Problem problem, const Control& control) {
    require_room(problem);
    const bool is_symmetric = problem.pairs.is_symmetric();
    // The chooser keeps views of these, which are filled in below.
    std::vector<long> x_shifts(xs.size());
    std::vector<long> y_shifts(ys.size());
    std::vector<Scaled> diagonal(is_symmetric ? xs.size() : 0);
    if (is_symmetric && Blocks(problem).are_small()) {
      solution = solve_values(problem, control);
      if (problem.takes_bare_values) {
        return;
      }
      for (std::size_t i = 0; i < xs.size(); ++i) {
        diagonal[i] = entry_of(solution, i, i);
      }
      rows = Norms(std::move(diagonal));
      return;
    }
    problem.x_shifts = x_shifts;
    problem.y_shifts = y_shifts;
    problem.diagonal = diagonal;
    const Chooser chooser(problem, control);
    bool is_announced = chooser.announce(control);
    const double each = 1 / static_cast<double>(problem.pairs.size() + xs.size() + ys.size());
    const double middle = each * static_cast<double>(xs.size());
    const double end = middle + (is_symmetric ? 0 : each * static_cast<double>(ys.size()));
    rows = solve_norms(xs, problem, is_announced, control.stage(0, middle));
    if (is_symmetric) {
      std::ranges::copy(rows.squares, diagonal.begin());
    } else {
      columns = solve_norms(ys, problem, is_announced, control.stage(middle, end));
    }
    std::ranges::copy(rows.shifts, x_shifts.begin());
    std::ranges::copy((is_symmetric ? rows : columns).shifts, y_shifts.begin());
    solution = chooser.solve(control.stage(end, 1));
  }
};

Estimate divided(const Estimate& entry, const Estimate& a, const Estimate& b) {
  const double least = (a.value - a.error()) * (b.value - b.error());
  // The true quotient is at most 1 in size.
  const double value = std::clamp(entry.value / (a.value * b.value), -1.0, 1.0);
  const double size = std::min(1.0, std::abs(value) + entry.error() / least);
  const double both = a.error() * b.error();
  return {
      value,
      (entry.truncation + size * (a.truncation * b.value + b.truncation * a.value + both)) / least,
      (entry.rounding + size * (a.rounding * b.value + b.rounding * a.value)) / least +
          4 * unit_roundoff,
      entry.route};
}

Solution gram_of(Paths xs, const Paths* ys, const KernelSpec& spec, double tolerance,
                 bool normalize, const Control& control, bool takes_bare_values = false) {
  require_valid(spec, tolerance);
  check_samples(xs, ys != nullptr ? *ys : xs, spec, control);
  const Sample rows(xs, "X", spec);
  const Sample others(ys != nullptr ? *ys : Paths(), "Y", spec);
  const Sample& columns = ys != nullptr ? others : rows;
  Problem problem = pose(rows, columns, spec, Accuracy::promised(tolerance));
  problem.takes_bare_values = takes_bare_values;
  if (is_normalized(spec.kind) || (ys != nullptr && !normalize)) {
    return solve_values(problem, control);
  }
  return normalize
             ? Solution{normalized_matrix(rows, columns, spec, problem.accuracy, control).entries}
             : ScaledByNorms(rows, rows, problem, control).solution;
}

}  // namespace

Norms::Norms(std::vector<Scaled> kernels) : squares(std::move(kernels)) {
  for (const auto& [square, exponent] : squares) {
    // A signature starts with 1, so no square is less.
    const double least = std::max(square.value - square.error(), shifted(1.0, -exponent));
    const long shift = shifts.emplace_back((std::ilogb(least) + exponent) / 2);
    const Estimate scaled = shifted(square, exponent - 2 * shift);
    const double root = std::sqrt(std::max(scaled.value, 1.0));
    const double slope = 1 / (root + std::sqrt(std::max(scaled.value - scaled.error(), 1.0)));
    mantissas.push_back({root, scaled.truncation * slope, scaled.rounding * slope});
  }
}

Solution solve_values(const Problem& problem, const Control& control) {
  if (problem.output == Output::values) {
    require_room(problem);
  }
  const Chooser chooser(problem, control);
  chooser.announce(control);
  return chooser.solve(control);
}

NormalizedMatrix normalized_matrix(const Sample& xs, const Sample& ys, const KernelSpec& spec,
                                   Accuracy accuracy, const Control& control, Shape shape) {
  // A quotient's error is that of the entry and half that of each square, if those are small.
  accuracy.limit = std::min(accuracy.limit, 0.02);
  Problem problem = pose(xs, ys, spec, accuracy.shared(2.1), shape);
  problem.takes_exponents = true;
  auto [rows, others, solution] = ScaledByNorms(xs, ys, problem, control);
  const Norms& columns = problem.pairs.is_symmetric() ? rows : others;
  for (std::size_t k = 0; k < problem.pairs.size(); ++k) {
    const auto [i, j] = problem.pairs[k];
    const auto [kernel, exponent] = entry_of(solution, i, shape == Shape::paired ? 0 : j);
    problem.pairs.put(solution.values, {i, j},
                      problem.pairs.is_symmetric() && i == j
                          ? Estimate{.value = 1, .route = kernel.route}
                          : divided(shifted(kernel, exponent - rows.shifts[i] - columns.shifts[j]),
                                    rows.mantissas[i], columns.mantissas[j]));
  }
  return {std::move(solution.values), std::move(rows), std::move(others)};
}

Matrix<Estimate> gram(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                      const Control& control) {
  return gram_of(xs, &ys, spec, tolerance, false, control).values;
}

Matrix<Estimate> gram(Paths xs, const KernelSpec& spec, double tolerance, const Control& control) {
  return gram_of(xs, nullptr, spec, tolerance, false, control).values;
}

Matrix<Estimate> normalized_gram(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                                 const Control& control) {
  return gram_of(xs, &ys, spec, tolerance, true, control).values;
}

Matrix<Estimate> normalized_gram(Paths xs, const KernelSpec& spec, double tolerance,
                                 const Control& control) {
  return gram_of(xs, nullptr, spec, tolerance, true, control).values;
}

GramValues gram_values(Paths xs, Paths ys, const KernelSpec& spec, double tolerance, bool normalize,
                       const Control& control) {
  Solution found =
      gram_of(xs, ys.empty() ? nullptr : &ys, spec, tolerance, normalize, control, true);
  return {found.bare_values.rows() > 0 ? std::move(found.bare_values) : values(found.values),
          largest_error(found.values), routes_of(found.values)};
}

Method chosen_method(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                     const Control& control) {
  require_valid(spec, tolerance);
  check_samples(xs, ys.empty() ? xs : ys, spec, control);
  const Sample rows(xs, "X", spec);
  const Sample columns(ys, "Y", spec);
  const Chooser chooser(
      pose(rows, ys.empty() ? rows : columns, spec, Accuracy::promised(tolerance)), control);
  chooser.announce(control);
  return chooser.method();
}

std::vector<std::string> routes_of(const Matrix<Estimate>& estimates) {
  std::vector<std::string> names;
  const char* last = nullptr;
  const char* highest = "";
  for (const Estimate& entry : estimates.entries()) {
    if (std::exchange(last, entry.route) != entry.route && *last != 0 &&
        std::ranges::count(names, last) == 0) {
      const bool is_highest = routes::more_precise(highest, last) == last;
      highest = is_highest ? last : highest;
      names.emplace(is_highest ? names.end() : names.end() - 1, last);
    }
  }
  return names;
}

Matrix<double> values(const Matrix<Estimate>& estimates) {
  Matrix<double> result(estimates.rows(), estimates.columns());
  std::ranges::transform(estimates.entries(), result.data(), &Estimate::value);
  return result;
}

Matrix<double> errors(const Matrix<Estimate>& estimates) {
  Matrix<double> result(estimates.rows(), estimates.columns());
  std::ranges::transform(estimates.entries(), result.data(), &Estimate::error);
  return result;
}

double largest_error(const Matrix<Estimate>& estimates) {
  double largest = 0;
  for (const Estimate& entry : estimates.entries()) {
    largest = std::max(largest, entry.error());
  }
  return largest;
}

}  // namespace freesig
