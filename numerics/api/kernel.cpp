#include "freesig/numerics/kernel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/matrix.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/levels/solver.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig {
namespace {

/// What each kind of kernel does in exact arithmetic.
struct ExactMethods {
  Ball (*enclose)(const ExactSteps&, const ExactSteps&, long bits, const Control&);
  std::vector<Rational> (*level_terms)(const ExactSteps&, const ExactSteps&, int, const Control&);
};

ExactMethods exact_methods(Kind kind) {
  switch (kind) {
    case Kind::sd:
      return {sd::enclose, sd::level_terms};
    case Kind::sig:
      return {[](const ExactSteps& x, const ExactSteps& y, long bits, const Control& control) {
                return sig::enclose(x, y, {bits}, control);
              },
              sig::level_terms};
  }
  throw InputError("there is no such kind of kernel");
}

/// The kernel of one path is its kernel against a single point.
Path lone_point(const Path& x, const KernelSpec& spec) {
  if (!is_normalized(spec.kind)) {
    throw InputError("the signature kernel needs two paths");
  }
  return Path(Matrix<double>(1, x.channels()));
}

}  // namespace

Estimate kernel(const Path& x, const Path& y, const KernelSpec& spec, double tolerance,
                const Control& control) {
  require_valid(spec, tolerance);
  require_same_channels(x, y);
  const Sample xs({&x, 1}, "", spec);
  const Sample ys({&y, 1}, "", spec);
  return solve_values(pose(xs, ys, spec, Accuracy::promised(tolerance)), control).values(0, 0);
}

Estimate kernel(const Path& x, const KernelSpec& spec, double tolerance, const Control& control) {
  return kernel(x, lone_point(x, spec), spec, tolerance, control);
}

CertifiedMatrix certified_pair(const Path& x, const Path* other, const KernelSpec& spec, int digits,
                               const Control& control) {
  if (other == nullptr) {
    const Path point = lone_point(x, spec);
    return certified_pair(x, &point, spec, digits, control);
  }
  const Path& y = *other;
  const long bits = bits_for(digits, spec);
  require_same_channels(x, y);
  Sample xs;
  Sample ys;
  try {
    xs.append({&x, 1}, "", spec);
    ys.append({&y, 1}, "", spec);
  } catch (const LimitError&) {
    // Balls take paths that doubles cannot even price.
    const ExactSteps first(x, spec);
    const ExactSteps second(y, spec);
    const Ball kernel = spec.level
                            ? levels::enclose(spec.kind, first, second, *spec.level, bits, control)
                            : exact_methods(spec.kind).enclose(first, second, bits, control);
    return {{1, 1, kernel}, {"balls"}};
  }
  return enclose_matrix(xs, ys, spec, bits, false, control);
}

Ball certified_kernel(const Path& x, const Path& y, const KernelSpec& spec, int digits,
                      const Control& control) {
  return certified_pair(x, &y, spec, digits, control).entries(0, 0);
}

Ball certified_kernel(const Path& x, const KernelSpec& spec, int digits, const Control& control) {
  return certified_pair(x, nullptr, spec, digits, control).entries(0, 0);
}

std::vector<Rational> level_terms(const Path& x, const Path& y, const KernelSpec& spec, int level,
                                  const Control& control) {
  require_cpu(spec.accelerator, "exact terms");
  if (level < 0) {
    throw InputError(fmt::format("the level must be at least 0, not {}", level));
  }
  require_at_most(level, limits::level, "the level");
  if (spec.rbf_sigma) {
    throw InputError("exact terms need the linear kernel, since RBF values are not rational");
  }
  require_same_channels(x, y);
  return exact_methods(spec.kind).level_terms(ExactSteps(x, spec), ExactSteps(y, spec), level,
                                              control);
}

std::vector<Rational> level_terms(const Path& x, const KernelSpec& spec, int level,
                                  const Control& control) {
  return level_terms(x, lone_point(x, spec), spec, level, control);
}

}  // namespace freesig
