#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/oracle/cases/case.hpp"
#include "freesig/oracle/check.hpp"

// What each opt-in request is, and which cases the settings choose.
namespace freesig::oracle {

/// Its name, which is also the class of its cases.
[[nodiscard]] std::string_view to_string(Extra extra);
/// Quantity::kernel for a transform.
[[nodiscard]] Quantity quantity_of(Extra extra);
/// Whether the extra is a transform that is also tried on this quantity.
[[nodiscard]] bool combines(Extra extra, Quantity quantity);
/// Gives a request the extra's transform or scheme. `strength` is a scale or a width. If it is a
/// dyadic number, both ways of stating an RBF width are exact.
void apply(Extra extra, Request& request, double strength);

class Selection {
 public:
  /// Throws InputError on a name that is no class, or on classes that contradict the rest.
  explicit Selection(const Settings& settings);

  /// Those of the settings, and those that `only` names.
  [[nodiscard]] const std::set<Extra>& extras() const { return extras_; }
  [[nodiscard]] bool has(std::string_view fault_class) const;
  /// Removes the cases of other classes, and those with too many points.
  void filter(std::vector<Case>& cases) const;

 private:
  const Settings& settings_;
  std::set<std::string_view> only_;
  std::set<std::string_view> without_;
  std::set<Extra> extras_;
};

}  // namespace freesig::oracle
