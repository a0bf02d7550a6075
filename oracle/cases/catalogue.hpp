#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/oracle/cases/case.hpp"
#include "freesig/oracle/check.hpp"

// The inputs of every case. Their answers are left empty: see reference.hpp.
namespace freesig::oracle {

inline constexpr std::size_t ladder_rungs = 7;

/// The frozen vectors' inputs, the slowest last. An id always stands for the same input.
[[nodiscard]] std::vector<Case> catalogue(Kind kind);

/// The opt-in requests for kernels. They too are the same in every run.
[[nodiscard]] std::vector<Case> extra_cases(Kind kind, const std::set<Extra>& extras);

/// The signatures or log-signatures of fixed paths; with a seed, of random ones.
[[nodiscard]] std::vector<Case> row_cases(Kind kind, const std::set<Extra>& extras,
                                          std::optional<std::uint64_t> seed = std::nullopt);

/// Pairs of settings.data, and each opt-in request on those paths.
[[nodiscard]] std::vector<Case> data_cases(const Settings& settings);

/// Random pairs that mix the features of the frozen classes.
[[nodiscard]] std::vector<Case> fresh_cases(Kind kind, std::uint64_t seed);

/// Two requests whose answers are equal, on paths too rough for a cheap reference.
struct Identity {
  std::string_view statement;
  Request left;
  Request right;
  /// A consistent discretisation satisfies it only in the limit.
  bool needs_convergence = false;
};

[[nodiscard]] std::vector<Identity> identities(Kind kind, std::uint64_t seed);

/// "sd-one-point-x-3", for example.
[[nodiscard]] std::string case_id(Kind kind, std::string_view fault_class, std::string_view name);

}  // namespace freesig::oracle
