#pragma once

#include <cstddef>
#include <string_view>

namespace freesig {

/// The stated limits. docs/limits.md gives the reason for each.
namespace limits {
inline constexpr std::size_t points = 10'000'000;
inline constexpr std::size_t channels = 100'000;
inline constexpr int digits = 10'000;
inline constexpr long precision_bits = 1L << 26;
inline constexpr int level = 1'000;
inline constexpr long path_degree = 100;
inline constexpr int refinement = 20;
inline constexpr int decimal_exponent = 5'000;
inline constexpr std::size_t number_length = 20'000;
inline constexpr std::size_t line_length = std::size_t{1} << 28;
inline constexpr unsigned threads = 1'024;
inline constexpr double smallest_tolerance = 1e-15;
}  // namespace limits

/// Throws LimitError if `value` is above `limit`. `what` is a noun phrase: "the level".
void require_at_most(double value, double limit, std::string_view what);

[[nodiscard]] bool fits_in_memory(double bytes);

/// Throws LimitError, with the estimate and the advice, if `bytes` is more than the process may
/// use. `what` is a noun phrase ("the table") and `advice` an imperative ("lower --refine").
void require_memory(double bytes, std::string_view what, std::string_view advice);

}  // namespace freesig
