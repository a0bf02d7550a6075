#include "freesig/numerics/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"

namespace freesig {
namespace {

constexpr std::array<std::string_view, 7> method_names{"automatic", "diagrams", "fock",    "balls",
                                                       "automata",  "sweep",    "features"};

}  // namespace

void require_cpu(const Accelerator* accelerator, std::string_view what) {
  if (accelerator != nullptr) {
    throw LimitError(fmt::format("{} can be computed only on the CPU", what));
  }
}

void require_consistent(const KernelSpec& spec) {
  if (spec.lift && !spec.rbf_sigma) {
    throw InputError("a lift needs its width in rbf_sigma");
  }
  if (spec.time_weight.sign() <= 0 || spec.time_unit.value_or(1).sign() <= 0) {
    throw InputError(fmt::format("the time {} must be positive",
                                 spec.time_weight.sign() <= 0 ? "weight" : "unit"));
  }
  if (!has_time(spec) && (spec.time_weight != 1 || spec.time_unit)) {
    throw InputError(fmt::format("a time {} needs a time channel; add time, or give the times",
                                 spec.time_unit ? "unit" : "weight"));
  }
  if (spec.level) {
    if (*spec.level < 0) {
      throw InputError(fmt::format("the level must be at least 0, not {}", *spec.level));
    }
    require_at_most(*spec.level, limits::level, "the level");
    require_cpu(spec.accelerator, "a kernel cut at a level");
  }
  if (spec.method == Method::automatic || spec.method == Method::balls) {
    return;
  }
  const std::string method = fmt::format("the method '{}'", to_string(spec.method));
  const bool is_for_sig = spec.method == Method::sweep || spec.method == Method::features;
  if (spec.kind != (is_for_sig ? Kind::sig : Kind::sd)) {
    throw InputError(fmt::format("only the {} kernel has {}",
                                 is_for_sig ? "signature" : "Schwinger-Dyson", method));
  }
  if (spec.level && !is_for_sig) {
    throw InputError(fmt::format("{} cannot cut the kernel at a level", method));
  }
  if (spec.method == Method::diagrams || spec.method == Method::sweep) {
    return;
  }
  require_cpu(spec.accelerator, method);
  if (spec.rbf_sigma) {
    throw InputError(fmt::format(
        "{} needs the linear kernel, since a lift has infinitely many channels", method));
  }
}

bool is_normalized(Kind kind) {
  switch (kind) {
    case Kind::sd:
      return true;
    case Kind::sig:
      return false;
  }
  return false;
}

std::string_view to_string(Kind kind) {
  switch (kind) {
    case Kind::sd:
      return "sd";
    case Kind::sig:
      return "sig";
  }
  return "";
}

std::string_view to_string(Method method) {
  return method_names.at(static_cast<std::size_t>(method));
}

Kind parse_kind(std::string_view name) {
  if (name != "sd" && name != "sig") {
    throw InputError(fmt::format("the kind must be 'sd' or 'sig', not '{}'", name));
  }
  return name == "sd" ? Kind::sd : Kind::sig;
}

Method parse_method(std::string_view name) {
  const auto* const found = std::ranges::find(method_names, name);
  if (found == method_names.end()) {
    throw InputError(fmt::format("the method must be one of '{}', not '{}'",
                                 fmt::join(method_names, "', '"), name));
  }
  return static_cast<Method>(found - method_names.begin());
}

}  // namespace freesig
