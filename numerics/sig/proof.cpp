#include "freesig/numerics/sig/proof.hpp"

#include <algorithm>
#include <cmath>

namespace freesig::sig {
namespace {

// For the few dozen roundings in each formula, and for the words' loose normalisation.
constexpr double formula_slack = 1.001;

double or_infinite(double bound) { return std::isnan(bound) ? HUGE_VAL : bound; }

/// The sum over the cells of each rounding times its effect, in roundoffs.
double over_cells(const LengthSums& x, const LengthSums& y, double operations) {
  return y.count * x.second + x.count * y.second + 2 * operations * x.first * y.first;
}

}  // namespace

CutNorms::CutNorms(const PathNorms& norms, std::size_t cut_at) : path(&norms), degree(cut_at) {
  Profile tails = norms.pieces;
  std::fill_n(tails.level.begin(), degree + 1, 0.0);
  dropped = norms.ends * tails;
  // A run is the inverse of one prefix times another, and an inverse has the same level norms.
  const double any_run = norms.prefix_total * norms.prefix_total;
  const double feedback = any_run * tails.total();
  drift = feedback < 0.5 ? formula_slack * any_run * feedback / (1 - feedback) : HUGE_VAL;
  remainder = norms.prefix_total * tails.total() * drift;
}

double truncation_bound(const CutNorms& x, const CutNorms& y) {
  return or_infinite(formula_slack *
                     (pairing(x.dropped, y.path->whole) + pairing(y.dropped, x.path->whole) +
                      x.remainder * y.path->prefix_norm + y.remainder * x.path->prefix_norm +
                      x.drift * y.drift));
}

double rounding_bound(const CutNorms& x, const CutNorms& y, double roundoff,
                      double product_roundings) {
  const PathNorms& a = *x.path;
  const PathNorms& b = *y.path;
  const auto terms = static_cast<double>(std::max(x.degree, y.degree) + 2);
  const double operations = product_roundings + 2 * terms + 3;
  // (1 + u)^n - 1 is at most n times this, for every n that a term can meet.
  const double most = terms * operations * roundoff;
  const double unit = formula_slack * roundoff / (1 - most);
  const double drifted = (1 + x.drift) * (1 + y.drift);
  const double prefixes = a.prefix_norm * b.prefix_norm * drifted;
  const double runs = a.prefix_total * b.prefix_total * prefixes;
  const double pieces = a.plain.count + b.plain.count;
  const double lengths = a.plain.first + b.plain.first;

  // First a crude bound on the error of every entry, which the later roundings act on too.
  const double feedback = unit * runs *
                          (over_cells(a.plain, b.plain, operations) + terms * terms * pieces +
                           terms * operations * lengths);
  if (!(most < 0.5 && feedback < 0.5)) {
    return HUGE_VAL;
  }
  const double entries = prefixes * feedback / (1 - feedback);
  const double cells = drifted * (drifted * over_cells(a.weighted, b.weighted, operations) +
                                  entries * over_cells(a.onward, b.onward, operations));
  const double reading = (prefixes + entries) * (pieces + terms * lengths);
  return or_infinite(unit * (cells + reading + pieces * lengths * entries) /
                     std::max(0.0, 1 - pieces * unit));
}

}  // namespace freesig::sig
