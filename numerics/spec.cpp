#include "freesig/numerics/spec.hpp"

#include <fmt/core.h>

#include "freesig/core/error.hpp"
#include "freesig/numerics/transforms.hpp"

namespace freesig {

Matrix<Rational> transformed_points(const Path& path, const KernelSpec& spec, Merging merging,
                                    const Rational& unit) {
  const TransformLayout layout(path, spec);
  Matrix<Rational> points = exact_corners(path, spec, merging);
  for (std::size_t column = 0; column < points.columns(); ++column) {
    const Rational factor =
        (column < layout.data_columns() ? spec.scale : layout.time_step()) / unit;
    for (std::size_t row = 0, rows = factor == 1 ? 0 : points.rows(); row < rows; ++row) {
      points(row, column) *= factor;
    }
  }
  return points;
}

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

std::string_view to_string(Kind kind) { return kind == Kind::sd ? "sd" : "sig"; }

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

Rational length_unit(const KernelSpec& spec) {
  if (spec.rbf_sigma && spec.rbf_sigma->sign() <= 0) {
    throw InputError("the RBF width sigma must be positive");
  }
  return spec.rbf_sigma.value_or(1);
}

Path transformed(const Path& path, const KernelSpec& spec) {
  if (spec.scale == 1 && !spec.add_time && !spec.lead_lag) {
    return path;
  }
  return Path(transformed_points(path, spec, Merging::none, 1));
}

}  // namespace freesig
