#include "freesig/numerics/spec.hpp"

#include <fmt/core.h>

#include "freesig/core/error.hpp"

namespace freesig {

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
  if (method == Method::automatic) {
    return "automatic";
  }
  return method == Method::fock ? "fock" : "diagrams";
}

Kind parse_kind(std::string_view name) {
  if (name != "sd" && name != "sig") {
    throw InputError(fmt::format("the kind must be 'sd' or 'sig', not '{}'", name));
  }
  return name == "sd" ? Kind::sd : Kind::sig;
}

Method parse_method(std::string_view name) {
  if (name == "automatic") {
    return Method::automatic;
  }
  if (name != "diagrams" && name != "fock") {
    throw InputError(
        fmt::format("the method must be 'automatic', 'diagrams' or 'fock', not '{}'", name));
  }
  return name == "fock" ? Method::fock : Method::diagrams;
}

}  // namespace freesig
