#pragma once

#include <span>
#include <string>
#include <vector>

#include "freesig/oracle/check.hpp"
#include "freesig/oracle/verdict/observation.hpp"

namespace freesig::oracle {

/// One answer in a sequence whose steps were halved again and again. Both errors are relative.
struct Rung {
  double signed_error = 0;
  double allowed = 0;
};

[[nodiscard]] Rung rung_of(const Observation& seen, double tolerance);

/// Reads at least five finite answers, whose true value is `truth`.
[[nodiscard]] Study study(const std::string& id, double truth, std::span<const Rung> rungs,
                          Arithmetic precision);

/// An observed order may fall this far short of a claimed one, since it is only the limit of a
/// ratio.
inline constexpr double order_slack = 0.25;

[[nodiscard]] bool meets_order(const Study& study, double order);

/// Tells which errors a method of the claimed order can explain. The ladders fix the constant C in
/// error <= C sum h^(order + 1), where h runs over the steps' lengths.
class ErrorModel {
 public:
  explicit ErrorModel(double order) : order_(order) {}

  void calibrate(const Observation& rung);
  /// False for steps so long that no order says anything about the error.
  [[nodiscard]] static bool covers(const Request& request);
  /// The largest relative error that the model accepts.
  [[nodiscard]] double allowance(const Request& request) const;

 private:
  [[nodiscard]] double coarseness(const Request& request) const;

  double order_;
  double constant_ = 0;
};

}  // namespace freesig::oracle
