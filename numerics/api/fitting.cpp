#include "freesig/numerics/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/geometry/transforms.hpp"

namespace freesig {
namespace {

// A lift bounds the paths whatever their size, which then only weighs the data against the time.
// docs/choosing.md shows the effect of this choice.
constexpr double lifted_spread = 2.5;

/// Of the sizes that are not 0. If all are, any scale will do, and it is 1.
double median_size(std::vector<double> sizes) {
  std::erase(sizes, 0.0);
  if (sizes.empty()) {
    return 1;
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return sizes.size() % 2 == 1 ? *middle
                               : *middle / 2 + *std::max_element(sizes.begin(), middle) / 2;
}

Rational three_digits(double value) {
  if (!std::isnormal(value)) {
    throw LimitError("the data is too large or too small for doubles to fit a scale or a width");
  }
  return Rational::parse(fmt::format("{:.2e}", value));
}

/// The finaliser of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31U;
}

Rational fitted_scale(const std::vector<const Path*>& paths, KernelSpec spec, double wanted) {
  spec.scale = 1;
  // Time has a weight of its own, and does not count.
  spec.add_time = false;
  spec.time_weight = 0;
  std::vector<double> spreads(paths.size());
  std::ranges::transform(paths, spreads.begin(), [&](const Path* path) {
    return extent(Steps(*path, spec, Merging::none)).spread;
  });
  return three_digits(wanted / median_size(std::move(spreads)));
}

/// A point is drawn by a hash of its path and its place there, which no order of the paths changes.
Rational fitted_width(const std::vector<const Path*>& paths, KernelSpec spec) {
  // A lift of width 1 keeps the points.
  spec.rbf_sigma = 1;
  const std::size_t most = std::clamp<std::size_t>(400'000 / paths[0]->channels(), 100, 1000);
  std::vector<std::pair<std::uint64_t, std::vector<double>>> drawn;
  for (const Path* path : paths) {
    const Steps steps(*path, spec, Merging::none);
    std::uint64_t key = 0;
    for (const double coordinate : steps.points_high().entries()) {
      key = scrambled(key + 1 + std::bit_cast<std::uint64_t>(coordinate));
    }
    for (std::size_t i = 0; i <= steps.size(); ++i) {
      if (const std::uint64_t lot = scrambled(key + i);
          drawn.size() < most || lot < drawn[0].first) {
        std::vector<double>& point = drawn.emplace_back(lot, steps.channels()).second;
        for (std::size_t c = 0; c < point.size(); ++c) {
          point[c] = steps.points_high()(c, i);
        }
        std::ranges::push_heap(drawn);
      }
      if (drawn.size() > most) {
        std::ranges::pop_heap(drawn);
        drawn.pop_back();
      }
    }
  }
  std::vector<double> distances;
  std::vector<double> gap(drawn[0].second.size());
  for (std::size_t a = 0; a < drawn.size(); ++a) {
    cancellation_point();
    for (std::size_t b = 0; b < a; ++b) {
      std::ranges::transform(drawn[a].second, drawn[b].second, gap.begin(), std::minus<>());
      distances.push_back(euclidean_length(gap));
    }
  }
  return three_digits(median_size(std::move(distances)));
}

}  // namespace

KernelSpec fitted(KernelSpec spec, Fit fit, Paths xs, Paths ys) {
  if (fit.width) {
    spec.rbf_sigma = 1;
  }
  require_consistent(spec);
  check_samples(xs.empty() ? ys : xs, ys.empty() ? xs : ys, spec, {});
  std::vector<const Path*> paths;
  for (const Paths sample : {xs, ys}) {
    for (const Path& path : sample) {
      paths.push_back(&path);
    }
  }
  KernelSpec unlifted = spec;
  unlifted.rbf_sigma.reset();
  unlifted.lift = nullptr;
  if (fit.scale) {
    spec.scale = unlifted.scale = fitted_scale(paths, unlifted, spec.rbf_sigma ? lifted_spread : 1);
  }
  if (fit.width) {
    spec.rbf_sigma = fitted_width(paths, unlifted);
  }
  return spec;
}

}  // namespace freesig
