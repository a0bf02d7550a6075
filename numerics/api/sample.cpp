#include "freesig/numerics/api/sample.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"

namespace freesig {

void require_valid(const KernelSpec& spec, double tolerance) {
  if (!(tolerance >= limits::smallest_tolerance && tolerance <= 1)) {
    throw InputError(fmt::format(
        "the tolerance must lie between 1e-15 and 1, not {}; for more, ask for certified digits",
        tolerance));
  }
  require_consistent(spec);
}

void check_samples(Paths xs, Paths ys, const KernelSpec& spec, const Control& control) {
  for (const auto& [paths, name] : {std::pair(xs, "X"), std::pair(ys, "Y")}) {
    if (paths.empty()) {
      throw InputError(fmt::format("{} holds no paths", name));
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (paths[i].channels() != xs.front().channels()) {
        throw InputError(fmt::format("path {} of {} has {} channels, but path 0 of X has {}", i,
                                     name, paths[i].channels(), xs.front().channels()));
      }
    }
  }
  if (control.notice && xs.front().channels() == 1 && !has_time(spec) && !spec.lead_lag &&
      !spec.rbf_sigma &&
      std::ranges::any_of(xs, [](const Path& path) { return path.points() > 2; })) {
    control.notice(
        "these paths have one channel, so the kernel sees only the last point of each less its "
        "first; add time, lead-lag or an RBF lift for it to see their shape");
  }
}

void check_pairs(Paths xs, Paths ys, const KernelSpec& spec, const Control& control) {
  if (xs.size() != ys.size()) {
    throw InputError(
        fmt::format("X has {} paths and Y has {}, so they cannot be paired", xs.size(), ys.size()));
  }
  check_samples(xs, ys, spec, control);
}

void Sample::append(Paths paths, std::string_view name, const KernelSpec& spec, Merging merging) {
  steps.reserve(size() + paths.size());
  sources.reserve(steps.capacity());
  for (const Path& path : paths) {
    const auto named = [&](const Error& error) {
      return name.empty()
                 ? std::string(error.what())
                 : fmt::format("path {} of {}: {}", &path - paths.data(), name, error.what());
    };
    try {
      steps.emplace_back(path, spec, merging).keep_extent();
    } catch (const LimitError& error) {
      throw LimitError(named(error));
    } catch (const InputError& error) {
      // Only times are a fault of one path, and not of the settings.
      throw InputError(spec.own_times ? named(error) : error.what());
    }
    sources.push_back({&path, sources.size()});
  }
}

Problem pose(const Sample& xs, const Sample& ys, const KernelSpec& spec, Accuracy accuracy,
             Shape shape) {
  return {&spec,
          {xs.steps, ys.steps, shape == Shape::full && &xs == &ys ? Shape::symmetric : shape},
          xs.sources,
          ys.sources,
          accuracy};
}

}  // namespace freesig
