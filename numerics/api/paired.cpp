#include "freesig/numerics/paired.hpp"

#include "freesig/numerics/api/matrix.hpp"

namespace freesig {

Matrix<Estimate> paired(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                        bool normalize, const Control& control) {
  require_valid(spec, tolerance);
  check_pairs(xs, ys, spec, control);
  const Sample rows(xs, "X", spec);
  const Sample columns(ys, "Y", spec);
  const Accuracy accuracy = Accuracy::promised(tolerance);
  return normalize && !is_normalized(spec.kind)
             ? normalized_matrix(rows, columns, spec, accuracy, control, Shape::paired).entries
             : solve_values(pose(rows, columns, spec, accuracy, Shape::paired), control).values;
}

CertifiedMatrix certified_paired(Paths xs, Paths ys, const KernelSpec& spec, int digits,
                                 bool normalize, const Control& control) {
  const long bits = bits_for(digits, spec);
  check_pairs(xs, ys, spec, control);
  return enclose_matrix({xs, "X", spec}, {ys, "Y", spec}, spec, bits, normalize, control,
                        Shape::paired);
}

}  // namespace freesig
