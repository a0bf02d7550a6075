#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "freesig/numerics/derivative.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/steps.hpp"

// What the public calls share: checks of their arguments, and the choice of a solver.
namespace freesig::dispatch {

using StepLists = std::span<const Steps>;

void require_valid(const KernelSpec& spec, double tolerance);
/// Checks that neither sample is empty, and that all paths have the same channels.
void require_samples(Paths xs, Paths ys);
/// Throws LimitError if the value or its error overflowed.
void require_finite(const Estimate& estimate);

/// `name` stands for the sample in messages.
[[nodiscard]] std::vector<Steps> prepare(Paths paths, std::string_view name, const KernelSpec& spec,
                                         ZeroSteps zeros = ZeroSteps::drop);

[[nodiscard]] bool allows_fock(const KernelSpec& spec);
/// A plan in Fock space, if that route is asked for or is predicted to be the quicker. An empty
/// `ys` stands for the symmetric case, here and below. `density` is the share of the pairs that
/// count.
[[nodiscard]] std::optional<fock::Plan> fock_plan(fock::Output output, StepLists xs, StepLists ys,
                                                  const KernelSpec& spec, double tolerance,
                                                  const Control& control, double density = 1);

[[nodiscard]] Estimate solve_pair(const Steps& x, const Steps& y, const KernelSpec& spec,
                                  double tolerance, const Control& control);
[[nodiscard]] Matrix<Estimate> solve_gram(StepLists xs, StepLists ys, const KernelSpec& spec,
                                          double tolerance, const Control& control);
[[nodiscard]] GramDerivative differentiate(const WeightedGram& gram, const KernelSpec& spec,
                                           double tolerance, const Control& control);

/// A control for the part of a job between two fractions of its progress.
[[nodiscard]] Control stage(const Control& whole, double from, double to);

}  // namespace freesig::dispatch
