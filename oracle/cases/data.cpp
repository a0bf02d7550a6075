#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/options.hpp"
#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

constexpr std::size_t most_data_pairs = 12;
constexpr std::size_t pairs_for_an_extra = 3;
constexpr double most_row_words = 1000;

using Places = std::vector<std::size_t>;

/// The references of these cost far more than a kernel, so they get only the start of each path.
std::size_t points_kept(Extra extra) {
  if (extra == Extra::gradient) {
    return 3;
  }
  if (extra == Extra::prefixes || quantity_of(extra) == Quantity::scheme) {
    return 8;
  }
  return SIZE_MAX;
}

class DataCases {
 public:
  explicit DataCases(const Settings& settings)
      : settings_(settings), paths_(settings.data), draws_(settings.seed) {
    for (std::size_t k = 0; k < paths_.size(); ++k) {
      if (paths_[k].entries().empty() || paths_[k].columns() != paths_[0].columns()) {
        throw InputError(
            fmt::format("path {} of the data is empty, or has other channels than the first", k));
      }
      if (paths_[k].rows() <= settings.max_points.value_or(SIZE_MAX)) {
        usable_.push_back(k);
      }
    }
    if (usable_.empty()) {
      throw InputError("every path of the data is longer than the limit on points");
    }
    // One path has only itself to be paired with, which for sd gives 1.
    if (usable_.size() == 1) {
      const Points& path = paths_[usable_[0]];
      paths_.push_back(slice(path, 0, (path.rows() + 1) / 2));
      usable_.push_back(paths_.size() - 1);
    }
  }

  std::vector<Case> build() && {
    const std::vector<std::pair<std::size_t, std::size_t>> pairs = choose_pairs();
    for (const auto& [i, j] : pairs) {
      add(data_class, Quantity::kernel, {i}, {j});
    }
    const Selection selection(settings_);
    for (const Extra extra : selection.extras()) {
      const Quantity quantity = quantity_of(extra);
      if (quantity == Quantity::gram || quantity == Quantity::mmd) {
        const Places xs = draw(3);
        add(to_string(extra), quantity, xs, draw(2));
      } else if (quantity != Quantity::scheme || settings_.kind == Kind::sd) {
        for (std::size_t k = 0; k < std::min(pairs.size(), pairs_for_an_extra); ++k) {
          add_extra(extra, pairs[k].first, pairs[k].second, k);
        }
      }
    }
    selection.filter(cases_);
    return std::move(cases_);
  }

 private:
  Places draw(std::size_t count) {
    Places places = usable_;
    count = std::min(count, places.size());
    for (std::size_t k = 0; k < count; ++k) {
      std::swap(places[k], places[draws_.between(k, places.size() - 1)]);
    }
    places.resize(count);
    return places;
  }

  // The extremes first, since a solver is likeliest to fail there.
  std::vector<std::pair<std::size_t, std::size_t>> choose_pairs() {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    const auto offer = [&](std::size_t i, std::size_t j) {
      if (std::ranges::find(pairs, std::pair(i, j)) == pairs.end()) {
        pairs.emplace_back(i, j);
      }
    };
    const auto extremes = [&](const auto& measure) {
      return std::ranges::minmax(usable_, {}, [&](std::size_t k) { return measure(paths_[k]); });
    };
    const auto length = extremes([](const Points& path) { return variation(path); });
    const auto points = extremes([](const Points& path) { return path.rows(); });
    offer(length.max, length.min);
    offer(points.min, points.max);
    offer(extremes(longest_step).max, length.max);
    offer(length.max, length.max);
    for (std::size_t k = 0; k < 4 * most_data_pairs && pairs.size() < most_data_pairs; ++k) {
      const Places drawn = draw(2);
      offer(drawn[0], drawn[1]);
    }
    return pairs;
  }

  Request& add(std::string_view fault_class, Quantity quantity, const Places& xs,
               const Places& ys) {
    Case& item = cases_.emplace_back();
    item.fault_class = fault_class;
    item.is_from_data = true;
    item.digits = std::clamp(4 - static_cast<int>(std::floor(std::log10(settings_.tolerance))), 12,
                             reference_digits);
    Request& request = item.request;
    request = {.quantity = quantity, .spec = {.kind = settings_.kind}};
    request.id = case_id(settings_.kind, fault_class,
                         fmt::format("{}-with-{}", fmt::join(xs, "+"), fmt::join(ys, "+")));
    const auto path_at = [&](std::size_t k) { return paths_[k]; };
    std::ranges::transform(xs, std::back_inserter(request.xs), path_at);
    std::ranges::transform(ys, std::back_inserter(request.ys), path_at);
    return request;
  }

  void add_extra(Extra extra, std::size_t i, std::size_t j, std::size_t turn) {
    Request& request = add(to_string(extra), quantity_of(extra), {i}, {j});
    request.change_paths([&](const Points& path) {
      return slice(path, 0, std::min(path.rows(), points_kept(extra)));
    });
    // A width near the path's length keeps the lifted path about 1 long.
    const double length = std::clamp(variation(paths_[i]), 1e-100, 1e100);
    apply(extra, request, extra == Extra::scale ? 0.75 : std::exp2(std::round(std::log2(length))));
    if (request.is_row()) {
      const auto channels = static_cast<double>(request.x().columns());
      const double affordable = std::log(most_row_words) / std::log(std::max(channels, 2.0));
      const int level = std::clamp(static_cast<int>(affordable), 1, 4 - static_cast<int>(turn));
      request.spec.level = level;
      request.ys = {Points(1, request.x().columns())};
      request.id += fmt::format("-level-{}", level);
    }
  }

  const Settings& settings_;
  std::vector<Points> paths_;
  Places usable_;
  Shapes draws_;
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> data_cases(const Settings& settings) { return DataCases(settings).build(); }

}  // namespace freesig::oracle
