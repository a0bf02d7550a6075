#pragma once

#include <functional>
#include <optional>
#include <span>

#include "freesig/core/ball.hpp"
#include "freesig/numerics/sd/allocation.hpp"
#include "freesig/numerics/sd/chain.hpp"

// Chooses each step's states from the truncation bound. Estimates pick the counts; the bound is
// then evaluated for the weights actually used.
namespace freesig::sd {

/// A path's chain, and its part in the bound (sum of both `error`s) (product of both `growth`s).
template <class Real>
struct FittedChain {
  Chain<Real> chain;
  Real error;
  Real growth;
};

template <class Real>
[[nodiscard]] Real truncation_bound(const FittedChain<Real>& x, const FittedChain<Real>& y) {
  return (x.error + y.error) * x.growth * y.growth;
}

/// Any two plans for one tolerance have a truncation bound within it. A plan depends on its own
/// path alone, so a Gram matrix is one of true inner products.
[[nodiscard]] FittedChain<double> plan(std::span<const double> lengths, double tolerance);

/// About how many states that plan has.
[[nodiscard]] double planned_states(std::span<const double> lengths, double tolerance);

/// Encloses what a weight or a feedback becomes when it is stored in another ring.
using Storage = std::function<Ball(const Ball&)>;

/// The same in balls at the working precision, for a tolerance of 2^-bits. If `stored` is given,
/// the bound is that of the chain once stored. Nothing comes back if the precision is too low to
/// show the bound.
[[nodiscard]] std::optional<FittedChain<Ball>> plan(std::span<const Ball> lengths, long bits,
                                                    StateKinds kinds,
                                                    const Storage& stored = nullptr);

/// About how many states that plan has.
[[nodiscard]] double enclosed_states(std::span<const double> lengths, long bits, StateKinds kinds);

}  // namespace freesig::sd
