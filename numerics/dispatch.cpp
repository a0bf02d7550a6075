#include "freesig/numerics/dispatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/offload/offload.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::dispatch {
namespace {

// Both routes' costs were fitted on one machine, where fock::Cost counts this many to a second.
constexpr double flops_per_second = 1e11;

/// A step too short for a double is lost before a solver sees it, so no result is quite exact.
void accept(Estimate& estimate) {
  require_finite(estimate);
  estimate.rounding = std::max(estimate.rounding, 0x1p-53);
}

/// The diagram recurrence's predicted time, in the unit of fock::Cost.
double diagram_flops(StepLists xs, StepLists ys, double tolerance) {
  return flops_per_second * (ys.empty() ? sd::predicted_seconds(xs, xs, tolerance) / 2
                                        : sd::predicted_seconds(xs, ys, tolerance));
}

GramDerivative differentiate_sd(const WeightedGram& gram, const KernelSpec& spec, double tolerance,
                                const Control& control) {
  const std::span<const double> weights = gram.weights.entries();
  const double density = 1 - static_cast<double>(std::ranges::count(weights, 0.0)) /
                                 static_cast<double>(weights.size());
  const auto plan =
      fock_plan(fock::Output::derivative, gram.xs, gram.ys, spec, tolerance, control, density);
  GramDerivative result = plan ? fock::differentiate(gram, *plan, control)
                               : sd::differentiate(gram, tolerance, control);
  for (std::size_t i = 0; gram.is_symmetric() && i < gram.xs.size(); ++i) {
    result.sum.value += gram.weights(i, i);  // K(x, x) = 1 for every x.
  }
  return result;
}

}  // namespace

void require_valid(const KernelSpec& spec, double tolerance) {
  if (!(tolerance >= limits::smallest_tolerance && tolerance <= 1)) {
    throw InputError(fmt::format(
        "the tolerance must lie between 1e-15 and 1, not {}; for more, ask for certified digits",
        tolerance));
  }
  if (spec.method != Method::automatic && spec.kind != Kind::sd) {
    throw InputError("only the Schwinger-Dyson kernel has a choice of method");
  }
  if (spec.method == Method::fock) {
    require_cpu(spec.accelerator, "Fock features");
  }
  if (spec.method == Method::fock && spec.rbf_sigma) {
    throw InputError(
        "Fock features need the linear kernel, since RBF has infinitely many channels");
  }
}

void require_samples(Paths xs, Paths ys) {
  for (const auto& [paths, name] : {std::pair(xs, "X"), std::pair(ys, "Y")}) {
    if (paths.empty()) {
      throw InputError(fmt::format("{} holds no paths", name));
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (paths[i].channels() != xs.front().channels()) {
        throw InputError(fmt::format("path {} of {} has {} channels, but path 0 of X has {}", i,
                                     name, paths[i].channels(), xs.front().channels()));
      }
    }
  }
}

void require_finite(const Estimate& estimate) {
  if (!std::isfinite(estimate.value) || !std::isfinite(estimate.error())) {
    throw LimitError(
        "the result or its error overflows a double; scale the data down, or ask for certified "
        "digits");
  }
}

std::vector<Steps> prepare(Paths paths, std::string_view name, const KernelSpec& spec,
                           ZeroSteps zeros) {
  std::vector<Steps> result;
  result.reserve(paths.size());
  try {
    for (const Path& path : paths) {
      result.emplace_back(path, spec, zeros);
    }
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("path {} of {}: {}", result.size(), name, error.what()));
  }
  return result;
}

bool allows_fock(const KernelSpec& spec) {
  return spec.kind == Kind::sd && spec.method != Method::diagrams && spec.accelerator == nullptr &&
         !spec.rbf_sigma;
}

std::optional<fock::Plan> fock_plan(fock::Output output, StepLists xs, StepLists ys,
                                    const KernelSpec& spec, double tolerance,
                                    const Control& control, double density) {
  if (!allows_fock(spec)) {
    return std::nullopt;
  }
  fock::Request request{output, xs, ys, tolerance};
  if (spec.method == Method::fock) {
    return fock::require_plan(request, stage(control, 0, 0));
  }
  request.flop_budget = density * diagram_flops(xs, ys, tolerance);
  if (output == fock::Output::means) {
    request.flop_budget += diagram_flops(xs, {}, tolerance) + diagram_flops(ys, {}, tolerance);
  } else if (output == fock::Output::derivative) {
    request.flop_budget *= fock::values_in_a_derivative;
  }
  return fock::make_plan(request, stage(control, 0, 0));
}

Estimate solve_pair(const Steps& x, const Steps& y, const KernelSpec& spec, double tolerance,
                    const Control& control) {
  if (spec.accelerator != nullptr) {
    return solve_gram({&x, 1}, {&y, 1}, spec, tolerance, control)(0, 0);
  }
  Estimate result;
  if (spec.kind == Kind::sig) {
    result = sig::kernel(x, y, tolerance, control);
  } else if (const auto plan =
                 fock_plan(fock::Output::gram, {&x, 1}, {&y, 1}, spec, tolerance, control)) {
    result = fock::gram(*plan, control)(0, 0);
  } else {
    result = sd::kernel(x, y, tolerance, control);
  }
  accept(result);
  return result;
}

Matrix<Estimate> solve_gram(StepLists xs, StepLists ys, const KernelSpec& spec, double tolerance,
                            const Control& control) {
  const bool symmetric = ys.empty();
  const auto entries =
      static_cast<double>(xs.size()) * static_cast<double>((symmetric ? xs : ys).size());
  require_memory(entries * (sizeof(Estimate) + sizeof(double)), "the Gram matrix",
                 "compute it in tiles");
  Matrix<Estimate> result;
  if (spec.kind == Kind::sig) {
    result = sig::gram(xs, symmetric ? xs : ys, tolerance, control, spec.accelerator);
  } else if (spec.accelerator != nullptr) {
    result = offload::sd_gram(*spec.accelerator, xs, ys, tolerance, control);
  } else if (const auto plan = fock_plan(fock::Output::gram, xs, ys, spec, tolerance, control)) {
    result = fock::gram(*plan, control);
  } else {
    result = symmetric ? sd::gram(xs, tolerance, control) : sd::gram(xs, ys, tolerance, control);
  }
  std::for_each_n(result.data(), result.entries().size(), accept);
  return result;
}

GramDerivative differentiate(const WeightedGram& gram, const KernelSpec& spec, double tolerance,
                             const Control& control) {
  GramDerivative result = spec.kind == Kind::sig ? sig::differentiate(gram, tolerance, control)
                                                 : differentiate_sd(gram, spec, tolerance, control);
  accept(result.sum);
  control.report(1);
  return result;
}

Control stage(const Control& whole, double from, double to) {
  if (!whole.progress) {
    return whole;
  }
  return {whole.threads,
          [&whole, from, to](double fraction) { whole.report(from + (to - from) * fraction); }};
}

}  // namespace freesig::dispatch
