#pragma once

#include <cstddef>
#include <span>

namespace freesig {

/// A read-only matrix whose entry (i, j) is data[i * row_stride + j * column_stride].
struct StridedView {
  const double* data;
  std::size_t row_stride;
  std::size_t column_stride;
};

/// C += A B on the calling thread, where A is rows x depth, B is depth x columns, and C is
/// row-major. An entry's rounding does not depend on its place in C, so callers may split C among
/// threads freely.
void add_matrix_product(std::size_t rows, std::size_t columns, std::size_t depth, StridedView a,
                        StridedView b, double* c, std::size_t c_row_stride);

/// Over the entries of `a`.
[[nodiscard]] double dot_product(std::span<const double> a, std::span<const double> b);
[[nodiscard]] bool are_finite(std::span<const double> entries);

}  // namespace freesig
