#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "freesig/oracle/request.hpp"

namespace freesig::oracle {

inline constexpr int reference_digits = 30;

/// A request and its right answer.
struct Case {
  Request request{};
  std::string fault_class{};
  /// Each is within 10^-digits max(1, |value|) of the truth, except for a gradient's.
  std::vector<Value> expected{};
  /// The absolute error that rounding may cause in a correct solver in doubles. An estimate.
  double rounding = 0;
  int digits = reference_digits;
  /// Made from the user's paths, which may be too long for the plainest proof.
  bool is_from_data = false;

  /// The answer is past the range of a float, so a clear error is a right reply too.
  [[nodiscard]] bool may_refuse() const;
};

/// The class whose cases come in ladders: one pair with its steps cut in 1, 2, 4, ... pieces.
inline constexpr std::string_view refinement_class = "refinement";
/// The class of the plain pairs of a user's paths.
inline constexpr std::string_view data_class = "data";

[[nodiscard]] std::vector<std::string_view> class_names();

/// What a failure in this class usually means.
[[nodiscard]] std::string_view suspicion(std::string_view fault_class);

}  // namespace freesig::oracle
