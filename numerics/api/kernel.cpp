#include "freesig/numerics/kernel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/matrix.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig {
namespace {

/// What each kind of kernel does in exact arithmetic.
struct ExactMethods {
  Ball (*enclose)(const ExactSteps&, const ExactSteps&, long bits, const Control&);
  double (*enclosure_seconds)(const PairSet&, long bits);
  std::vector<Rational> (*level_terms)(const ExactSteps&, const ExactSteps&, int, const Control&);
};

ExactMethods exact_methods(Kind kind) {
  switch (kind) {
    case Kind::sd:
      return {sd::enclose, sd::enclosure_seconds, sd::level_terms};
    case Kind::sig:
      return {[](const ExactSteps& x, const ExactSteps& y, long bits, const Control& control) {
                return sig::enclose(x, y, {bits}, control);
              },
              [](const PairSet& pairs, long bits) {
                return sig::enclosure_seconds(pairs, bits, HUGE_VAL);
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
  return exact_methods(kind).enclosure_seconds(pairs, bits);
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
  return exact_methods(spec.kind).enclose(ExactSteps(x, spec), ExactSteps(y, spec), bits, control);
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
  return exact_methods(spec.kind).level_terms(ExactSteps(x, spec), ExactSteps(y, spec), level,
                                              control);
}

std::vector<Rational> level_terms(const Path& x, const KernelSpec& spec, int level,
                                  const Control& control) {
  return level_terms(x, lone_point(x, spec), spec, level, control);
}

}  // namespace freesig
