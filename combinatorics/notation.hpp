#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "freesig/core/rational.hpp"

namespace freesig {

/// How a formula is written. LaTeX is for math mode, with amsmath.
enum class Notation { text, latex };

/// A coefficient, and what it multiplies; nothing for a constant.
using Summand = std::pair<Rational, std::string>;

/// "1/2*a - b", without the terms that are zero.
std::string write_sum(const std::vector<Summand>& terms, Notation notation);

/// One formula for each level from 0: lines of "level, tab, formula", or equations for name_level.
std::string write_levels(const std::vector<std::string>& formulas, std::string_view name,
                         Notation notation);

/// LaTeX lines that align at their "&".
std::string write_aligned(const std::vector<std::string>& lines);

}  // namespace freesig
