#include "freesig/numerics/spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "freesig/core/error.hpp"

namespace freesig {
namespace {

constexpr std::array<std::string_view, 4> method_names{"automatic", "diagrams", "fock", "balls"};

}  // namespace

void require_cpu(const Accelerator* accelerator, std::string_view what) {
  if (accelerator != nullptr) {
    throw LimitError(fmt::format("{} can be computed only on the CPU", what));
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
    throw InputError(fmt::format(
        "the method must be 'automatic', 'diagrams', 'fock' or 'balls', not '{}'", name));
  }
  return static_cast<Method>(found - method_names.begin());
}

}  // namespace freesig
