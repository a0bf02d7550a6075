#pragma once

#include <string_view>

#include "freesig/core/matrix.hpp"
#include "freesig/core/polynomial.hpp"

namespace freesig {

/// A piecewise polynomial path, by its velocity: one piece a row and one channel a column. The time
/// of each piece runs from 0 to 1.
using Spline = Matrix<Polynomial>;

/// Reads a path of one piece from its coordinates in t, such as "(t, t^2/2 - 0.1t)". Numbers are
/// exact. Other text is an InputError, and a degree past the limit is a LimitError.
[[nodiscard]] Spline parse_spline(std::string_view text);

}  // namespace freesig
