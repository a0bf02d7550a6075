#include "freesig/numerics/problem/pair_set.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

namespace freesig {
namespace {

std::size_t triangle(std::size_t side) { return side * (side + 1) / 2; }

std::vector<std::size_t> by_size(std::span<const Steps> paths) {
  std::vector<std::size_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return std::pair(paths[k].size(), k); });
  return order;
}

}  // namespace

std::size_t PairSet::size() const {
  return is_symmetric() ? triangle(xs.size()) : xs.size() * (shape == Shape::full ? ys.size() : 1);
}

Pair PairSet::operator[](std::size_t k) const {
  if (!is_symmetric()) {
    return shape == Shape::full ? Pair{k / ys.size(), k % ys.size()} : Pair{k, k};
  }
  const auto row = static_cast<std::size_t>((std::sqrt(static_cast<double>(8 * k + 1)) - 1) / 2);
  return {row, k - triangle(row)};
}

double PairSet::cells() const {
  const auto points = [](std::span<const Steps> paths) {
    return std::transform_reduce(paths.begin(), paths.end(), 0.0, std::plus<>(),
                                 [](const Steps& x) { return static_cast<double>(x.size() + 1); });
  };
  return points(xs) * points(ys) * density();
}

GramDerivative::GramDerivative(const PairSet& pairs) {
  std::ranges::transform(pairs.xs, std::back_inserter(xs), zero_derivative);
  std::ranges::transform(pairs.own_ys(), std::back_inserter(ys), zero_derivative);
}

Schedule::Schedule(const PairSet& pairs)
    : pairs_(pairs),
      rows_(by_size(pairs.xs)),
      columns_(pairs.shape == Shape::full ? by_size(pairs.ys) : rows_) {}

}  // namespace freesig
