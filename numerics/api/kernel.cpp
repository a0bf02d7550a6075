#include "freesig/numerics/kernel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/matrix.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/steps.hpp"

namespace freesig {
namespace {

/// The kernel of one path is its kernel against a single point.
Path lone_point(const Path& x, const KernelSpec& spec) {
  if (spec.kind == Kind::sig) {
    throw InputError("the signature kernel needs two paths");
  }
  return Path(Matrix<double>(1, x.channels()));
}

void announce_enclosure(const Path& x, const Path& y, const KernelSpec& spec, long bits,
                        const Control& control) {
  double seconds = 0;
  try {
    const Steps u(x, spec);
    const Steps v(y, spec);
    seconds = enclosure_seconds(spec.kind, {{&u, 1}, {&v, 1}}, bits);
  } catch (const LimitError&) {
    return;  // Balls take paths that doubles cannot even price.
  }
  announce_wait(seconds, control, "this",
                [] { return "fewer digits or a smaller scale would shorten it"; });
}

}  // namespace

double enclosure_seconds(Kind kind, const PairSet& pairs, long bits) {
  return kind == Kind::sd ? sd::enclosure_seconds(pairs, bits)
                          : sig::enclosure_seconds(pairs, bits, HUGE_VAL);
}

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

Ball certified_kernel(const Path& x, const Path& y, const KernelSpec& spec, int digits,
                      const Control& control) {
  require_cpu(spec.accelerator, "certified digits");
  if (digits < 1) {
    throw InputError(fmt::format("the number of digits must be at least 1, not {}", digits));
  }
  require_at_most(digits, limits::digits, "the number of digits");
  if (spec.method == Method::fock) {
    throw InputError("Fock features give doubles only, not certified digits");
  }
  require_same_channels(x, y);
  const long bits = static_cast<long>(std::ceil(digits * std::log2(10.0))) + 4;
  if (control.notice) {
    announce_enclosure(x, y, spec, bits, control);
  }
  const ExactSteps u(x, spec);
  const ExactSteps v(y, spec);
  return spec.kind == Kind::sd ? sd::enclose(u, v, bits, control)
                               : sig::enclose(u, v, {bits}, control);
}

Ball certified_kernel(const Path& x, const KernelSpec& spec, int digits, const Control& control) {
  return certified_kernel(x, lone_point(x, spec), spec, digits, control);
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
  const ExactSteps u(x, spec);
  const ExactSteps v(y, spec);
  return spec.kind == Kind::sd ? sd::level_terms(u, v, level, control)
                               : sig::level_terms(u, v, level, control);
}

std::vector<Rational> level_terms(const Path& x, const KernelSpec& spec, int level,
                                  const Control& control) {
  return level_terms(x, lone_point(x, spec), spec, level, control);
}

}  // namespace freesig
