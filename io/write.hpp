#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/rational.hpp"

namespace freesig::io {

/// Throws InputError if write_file would fail for want of a folder or of permission. Call it before
/// a long computation.
void require_writable(const std::string& file);

/// Replaces the file in one step, so that a failure or an interrupt leaves any earlier one whole.
void write_file(const std::string& file, std::string_view contents);

/// Writes float64 in C order, through write_file.
void write_npy(const std::string& file, const std::vector<std::size_t>& shape,
               std::span<const double> values);

/// Writes .npy if the name ends so, and otherwise CSV in shortest round-trip form.
void write_matrix(const std::string& file, const Matrix<double>& matrix);
/// Writes CSV of fractions. A name ending in .npy is an InputError.
void write_matrix(const std::string& file, const Matrix<Rational>& matrix);
/// Writes CSV of numbers that are already text.
void write_csv(const std::string& file, const Matrix<std::string>& matrix);

}  // namespace freesig::io
