#include <algorithm>
#include <vector>

#include "freesig/numerics/levels/recurrence.hpp"
#include "freesig/numerics/levels/solver.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/levels/lanes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::levels::HWY_NAMESPACE {

HWY_FLATTEN void sweep_pairs(const PairSet& pairs, std::span<const Pair> chosen, std::size_t level,
                             Swept& swept) {
  std::size_t rows = 0;
  std::size_t columns = 0;
  for (const Pair pair : chosen) {
    rows = std::max(rows, pairs.xs[pair.row].size());
    columns = std::max(columns, pairs.ys[pair.column].size());
  }
  Recurrence<Lanes> recurrence(level, columns);
  swept.peaks.assign(level + 1, Lanes(0));
  const auto see = [&](std::size_t /*j*/) {
    for (std::size_t m = 0; m <= level; ++m) {
      const Lanes::Vector term = recurrence.corner()[m].values;
      const Lanes::Vector size = term < 0 ? -term : term;
      swept.peaks[m].values = swept.peaks[m].values < size ? size : swept.peaks[m].values;
    }
  };
  // Shorter paths go on with steps of zero.
  constexpr std::size_t band = 16;
  std::vector<double> own(band * columns);
  std::vector<Lanes> products(band * columns);
  for (std::size_t first = 0; first < rows; first += band) {
    std::fill(products.begin(), products.end(), Lanes(0));
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
      const Steps& x = pairs.xs[chosen[lane].row];
      const Steps& y = pairs.ys[chosen[lane].column];
      const std::size_t end = std::min(first + band, x.size());
      if (first < end && y.size() > 0) inner_products(x, first, end, y, own.data(), columns);
      for (std::size_t i = 0; first + i < end; ++i) {
        for (std::size_t j = 0; j < y.size(); ++j) {
          products[i * columns + j][lane] = own[i * columns + j];
        }
      }
    }
    for (std::size_t i = 0; i < std::min(band, rows - first); ++i) {
      cancellation_point();
      recurrence.cross_row(products.data() + i * columns, see);
    }
  }
  swept.kernels = recurrence.finish(see);
}

}  // namespace freesig::levels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::levels {

HWY_EXPORT(sweep_pairs);

Swept sweep_in_lanes(const PairSet& pairs, std::span<const Pair> chosen, std::size_t level) {
  Swept swept{};
  HWY_DYNAMIC_DISPATCH(sweep_pairs)(pairs, chosen, level, swept);
  return swept;
}

}  // namespace freesig::levels
#endif
