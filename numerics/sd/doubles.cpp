#include <cmath>
#include <numbers>
#include <numeric>

#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/sd/planned_path.hpp"
#include "freesig/numerics/sd/recurrence.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {

namespace {

/// Multiplies each vertex by a factor and each of its legs by another, and divides its edges by
/// that. The first factors have the product 1, so the kernel does not change.
Chain<double> in_varied_units(const Chain<double>& chain) {
  // Multiples of an irrational number, modulo 1, never repeat.
  const auto varied = [](std::size_t k, double irrational) {
    const double multiple = static_cast<double>(k) * irrational;
    return 1 + (multiple - std::floor(multiple)) / 4;
  };
  const auto before = [&](std::size_t k) {
    return varied(k % (chain.size() - 1), std::numbers::phi);
  };
  std::vector<Vertex<double>> vertices;
  vertices.reserve(chain.size());
  for (std::size_t k = 1; k < chain.size(); ++k) {
    Vertex<double>& vertex = vertices.emplace_back(chain[k]);
    const double leg = varied(k, std::numbers::sqrt2);
    double factor = before(k) / before(k - 1);
    vertex.constant *= factor;
    vertex.direction /= leg;
    for (double& weight : vertex.weights) {
      weight *= factor *= leg;
    }
    factor = 1;
    for (std::size_t b = vertex.feedback.size(); b-- > 0;) {
      vertex.feedback[b] *= factor *= leg;
    }
  }
  return Chain<double>(std::move(vertices));
}

}  // namespace

Wear::Wear(const Steps& steps, Units units) {
  // An error matters across an interval whose kernel is large. Along a line, that is this far.
  constexpr double range = 2;
  const std::span<const double> lengths = steps.lengths();
  size = static_cast<double>(lengths.size()) + 2 * std::reduce(lengths.begin(), lengths.end());
  repeated = repetition(lengths, range).length;
  if (units == Units::varied && repeated * repeated > 2 * size) {
    has_varied_units = true;
    repeated = std::sqrt(2 * size);
  }
  // Every step's inner products carry the rounding of the static kernel's values.
  size *= steps.magnitude();
  repeated *= std::sqrt(steps.magnitude());
}

double rounding(const Wear& x, const Wear& y) {
  const double repeated = x.repeated + y.repeated;
  return unit_roundoff * (8 * (x.size + y.size) + 4 * repeated * repeated);
}

PlannedPath::PlannedPath(const Steps& steps, double tolerance, Units units)
    : FittedChain<double>(plan(steps.lengths(), tolerance)), wear(steps, units) {
  if (wear.has_varied_units) {
    chain = in_varied_units(chain);
  }
}

Estimate with_error(double value, const PlannedPath& x, const PlannedPath& y) {
  return {value, truncation_bound<double>(x, y), rounding(x.wear, y.wear)};
}

Estimate kernel(const Steps& x, const Steps& y, double tolerance, const Control& control) {
  const PlannedPath first(x, tolerance);
  const PlannedPath second(y, tolerance);
  require_table_memory(first.states() + second.states(), sizeof(double));
  const PairProducts<double> products{inner_products(x, x), inner_products(x, y),
                                      inner_products(y, y)};
  return with_error(solve_pair(first.chain, second.chain, products, control), first, second);
}

}  // namespace freesig::sd
