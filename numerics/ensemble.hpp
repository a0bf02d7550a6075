#pragma once

#include <cstddef>
#include <string_view>

namespace freesig {

/// U(N), GL(N, C) and GL(N, R).
enum class Group { unitary, complex_linear, real_linear };

/// Each law has mean 0 and variance 1. A complex entry is (a + i b) / sqrt(2), with a and b drawn
/// from the law.
enum class EntryLaw { gaussian, rademacher, uniform };

inline constexpr std::size_t max_matrix_dimension = 8192;

/// A law for the matrices A_1, ..., A_d of eq 14, or of eq 36 for U(N), where they are Hermitian.
/// With Gaussian entries these are the GUE and the two Ginibre ensembles.
struct MatrixEnsemble {
  Group group = Group::unitary;
  EntryLaw law = EntryLaw::gaussian;
  std::size_t dimension = 32;
};

/// "unitary", "gl-complex" and "gl-real".
[[nodiscard]] std::string_view to_string(Group group);
[[nodiscard]] std::string_view to_string(EntryLaw law);
[[nodiscard]] Group parse_group(std::string_view name);
[[nodiscard]] EntryLaw parse_entry_law(std::string_view name);

}  // namespace freesig
