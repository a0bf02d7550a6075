#pragma once

#include <cstddef>
#include <span>

#include "freesig/numerics/fock/feature.hpp"

// Signatures in doubles, laid out as features are, and the adjoints of what makes them.
namespace freesig::chen {

using fock::Feature;
using fock::word_count;

/// For each path, its steps one after another.
using Batch = std::span<const std::span<const double>>;

/// Writes the signatures into consecutive rows, which must be zero. It is quickest on several paths
/// of like lengths.
void set_to_signatures(Batch paths, std::size_t channels, int level, std::span<double> rows);

[[nodiscard]] std::size_t longest_run(int level);

/// Sets a tensor, at its own level, to the signature of some steps, given one after another. Its
/// work space is proportional to their number, so a long path is cut into runs.
void set_to_run(Feature& signature, std::span<const double> steps);

/// The same for a run in each lane of the widest vectors, whose tensors lie side by side, and are
/// zero.
void set_to_runs_in_lanes(double* tensors, std::size_t channels, int level, Batch runs);

/// Sets `by_steps` to the derivative of that signature's dot product with `partner`.
void differentiate_run(const Feature& partner, std::span<const double> steps,
                       std::span<double> by_steps);

/// Sets a tensor, at its own level, to Chen's product of two signatures.
void set_to_joined(Feature& product, const Feature& left, const Feature& right);

/// Adds the derivatives of that product's dot product with `partner`, which have the levels of the
/// two factors.
void differentiate_join(const Feature& partner, const Feature& left, const Feature& right,
                        Feature& by_left, Feature& by_right);

}  // namespace freesig::chen
