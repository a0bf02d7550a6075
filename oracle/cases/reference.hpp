#pragma once

#include <string>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/oracle/cases/case.hpp"
#include "freesig/oracle/check.hpp"

namespace freesig::oracle {

/// Fills in the answer from certified kernels, and the allowance for rounding.
void certify(Case& item, const Control& control = {.threads = 1});
void certify(std::vector<Case>& cases, const Control& control);

/// The catalogue with its stored answers.
[[nodiscard]] std::vector<Case> frozen_vectors(Kind kind);

/// The frozen vectors and the opt-in cases that the settings select.
[[nodiscard]] std::vector<Case> selected_vectors(const Settings& settings);

/// Certifies the whole catalogue again, and returns the text of references.inc.
[[nodiscard]] std::string recertified_table(const Control& control);

}  // namespace freesig::oracle
