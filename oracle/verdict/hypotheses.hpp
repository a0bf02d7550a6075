#pragma once

#include <functional>
#include <string>
#include <vector>

#include "freesig/oracle/request.hpp"

namespace freesig::oracle {

/// One answer to be explained.
struct Symptom {
  Request request{};
  std::vector<double> expected{};
  std::vector<double> observed{};
  /// The terms of the kernel's series, once a hypothesis has needed them.
  std::vector<double> levels{};
};

/// A whole answer, or nothing where a fault would give none.
using Prediction = std::vector<double>;

/// A known fault, and the answer that it would give. It may throw Error where it does not apply.
struct Hypothesis {
  std::string cause;
  std::function<Prediction(Symptom&)> predict;
  /// It describes only the wrong answers, and says nothing of the right ones.
  bool is_partial = false;
};

/// A fault that changes each number of the right answer by itself.
[[nodiscard]] Hypothesis of_each_value(std::string cause,
                                       const std::function<double(double)>& change);
/// One that gives the right answer to another request.
[[nodiscard]] Hypothesis of_other_request(std::string cause,
                                          const std::function<void(Request&)>& change);

/// The faults that can show in requests like this one. Of two that fit alike, the first is simpler.
[[nodiscard]] std::vector<Hypothesis> hypotheses(const Request& example);
/// Those of them that are peculiar to signatures and their logarithms.
[[nodiscard]] std::vector<Hypothesis> row_hypotheses(const Request& example);

}  // namespace freesig::oracle
