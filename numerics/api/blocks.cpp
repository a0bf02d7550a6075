#include "freesig/numerics/api/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig {
namespace {

using Members = std::vector<std::size_t>;

std::vector<double> spreads_of(std::span<const Steps> paths) {
  std::vector<double> spreads(paths.size());
  std::ranges::transform(paths, spreads.begin(),
                         [](const Steps& path) { return extent(path).spread; });
  return spreads;
}

/// The classes from the largest paths down, and in each its members from the largest down.
std::vector<Members> size_classes(const std::vector<double>& spreads) {
  Members order(spreads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return spreads[k]; });
  std::vector<Members> classes;
  double limit = -1;
  for (const std::size_t k : order) {
    if (spreads[k] > limit) {
      limit = std::max(tuning::class_floor, tuning::class_ratio * spreads[k]);
      classes.emplace_back();
    }
    classes.back().push_back(k);
  }
  std::ranges::for_each(classes, std::ranges::reverse);
  std::ranges::reverse(classes);
  return classes;
}

}  // namespace

Blocks::Blocks(const Problem& whole) {
  const auto [xs, ys, shape, weights] = whole.pairs;
  if (whole.pairs.size() == 1) {
    blocks_.push_back(whole);
    return;
  }
  std::vector<double> x_spreads = spreads_of(xs);
  const std::vector<double> y_spreads = shape == Shape::symmetric ? x_spreads : spreads_of(ys);
  if (shape == Shape::paired) {
    std::ranges::transform(x_spreads, y_spreads, x_spreads.begin(), std::ranges::max);
  }
  const std::vector<Members> rows = size_classes(x_spreads);
  const std::vector<Members> columns = shape == Shape::full ? size_classes(y_spreads) : rows;
  largest_ = {rows[0][0], columns[0][0]};
  are_small_ = std::max(x_spreads[largest_.row], y_spreads[largest_.column]) <= tuning::class_floor;
  if (whole.known(largest_) != nullptr) {
    largest_.column = rows[0].size() > 1 ? rows[0][1] : rows[1][0];
  }
  if (rows.size() + columns.size() == 2) {
    blocks_.push_back(whole);
    return;
  }

  const auto gather = [&](const std::vector<Members>& classes, std::span<const Steps> steps,
                          std::span<const Source> sources) {
    for (const Members& members : classes) {
      SizeClass& copy = classes_.emplace_back();
      for (const std::size_t k : members) {
        copy.steps.push_back(steps[k]);
        copy.sources.push_back(sources[k]);
      }
    }
  };
  gather(rows, xs, whole.x_sources);
  if (shape != Shape::symmetric) {
    gather(columns, ys, whole.y_sources);
  }
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t b = shape == Shape::full ? 0 : a;
         b < (shape == Shape::paired ? a + 1 : columns.size()); ++b) {
      add(whole, classes_[a], classes_[classes_.size() - columns.size() + b],
          a == b ? shape : Shape::full);
    }
  }
}

void Blocks::add(const Problem& whole, const SizeClass& rows, const SizeClass& columns,
                 Shape shape) {
  Problem& block = blocks_.emplace_back(whole);
  block.pairs = {rows.steps, columns.steps, shape};
  block.takes_bare_values = false;
  block.x_sources = rows.sources;
  block.y_sources = columns.sources;
  if (whole.output != Output::derivative) {
    block.output = Output::values;
    return;
  }
  Matrix<double>& weights = weights_.emplace_back(block.pairs.table<double>());
  for (std::size_t k = 0; k < block.pairs.size(); ++k) {
    const Pair pair = block.pairs[k];
    weights(pair.row, shape == Shape::paired ? 0 : pair.column) =
        whole.pairs.weight(place_of(block, pair));
  }
  block.pairs.weights = &weights;
}

}  // namespace freesig
