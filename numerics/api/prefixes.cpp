#include "freesig/numerics/problem/prefixes.hpp"

#include <fmt/core.h>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig {
namespace {

Prefixes prefixes_of(const Path& path, const KernelSpec& spec) {
  Prefixes prefixes{path, spec, Steps(path, spec, Merging::none)};
  const TransformLayout layout(path, spec);
  for (std::size_t point = 0; point < path.points(); ++point) {
    prefixes.ends.push_back(layout.row_of(point));
  }
  return prefixes;
}

}  // namespace

PrefixKernels prefix_kernels(const Path& x, const Path& y, const KernelSpec& spec, double tolerance,
                             const Control& control) {
  require_valid(spec, tolerance);
  require_cpu(spec.accelerator, "prefix kernels");
  if (spec.level) {
    throw InputError("prefix kernels cannot be cut at a level");
  }
  if (spec.method != Method::automatic && spec.method != Method::diagrams &&
      spec.method != Method::sweep) {
    throw InputError(
        fmt::format("the method '{}' gives no prefix kernels", to_string(spec.method)));
  }
  require_same_channels(x, y);
  constexpr double grids_held = 5;
  require_memory(static_cast<double>(x.points()) * static_cast<double>(y.points()) * grids_held *
                     sizeof(double),
                 "the grid of prefix kernels", "use fewer points");
  bool is_announced = false;
  const Announce announce = [&](double seconds) {
    is_announced = is_announced || announce_wait(seconds, control, "this", [] {
                     return "a smaller scale, a looser tolerance or fewer points would shorten it";
                   });
  };
  const auto solve = [&](const auto& method) {
    return method(prefixes_of(x, spec), prefixes_of(y, spec), Accuracy::promised(tolerance),
                  announce, control);
  };
  switch (spec.kind) {
    case Kind::sd:
      return solve(sd::prefix_kernels);
    case Kind::sig:
      return solve(sig::prefix_kernels);
  }
  throw InputError("there is no such kind of kernel");
}

}  // namespace freesig
