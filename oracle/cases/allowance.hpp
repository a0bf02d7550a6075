#pragma once

#include "freesig/oracle/cases/case.hpp"
#include "freesig/oracle/check.hpp"

// Estimates of the absolute error that rounding causes in a correct answer.
namespace freesig::oracle {

/// In doubles.
[[nodiscard]] double rounding_allowance(const Request& request);

/// In the settings' precision, from that in doubles. Infinite if the input overflows there.
[[nodiscard]] double working_allowance(const Request& request, double in_doubles,
                                       const Settings& settings);

/// Whether so much is allowed that a wrong answer would pass, or the answer is out of range.
[[nodiscard]] bool is_swamped(const Case& item, const Settings& settings);

}  // namespace freesig::oracle
