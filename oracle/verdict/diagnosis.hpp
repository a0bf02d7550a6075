#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "freesig/oracle/check.hpp"
#include "freesig/oracle/verdict/hypotheses.hpp"
#include "freesig/oracle/verdict/observation.hpp"

namespace freesig::oracle {

/// Up to a dozen of these answers, small enough to try every hypothesis on.
[[nodiscard]] std::vector<Symptom> small_symptoms(const std::vector<const Observation*>& answers);

/// The known fault that reproduces most of these wrong answers, each to 2% of its error, and
/// agrees with the `right` ones. Fewer than three distinct numbers must match far more closely.
[[nodiscard]] std::optional<std::string> matching_fault(std::vector<Symptom> symptoms,
                                                        std::vector<Symptom> right,
                                                        const Settings& settings);

/// A range of one property of the input that separates these failures from the other cases,
/// where chance would hardly have done so.
[[nodiscard]] std::optional<std::string> common_trait(
    const std::vector<const Observation*>& failures, std::span<const Observation> all);

/// Whether most of these wrong answers are right for the case before. They point into `all`.
[[nodiscard]] bool lags_behind(const std::vector<const Observation*>& wrong,
                               std::span<const Observation> all);

/// Signs of single precision in the answers, which may be within the tolerance all the same.
[[nodiscard]] std::optional<std::string> float32_evidence(std::span<const Observation> all);

}  // namespace freesig::oracle
