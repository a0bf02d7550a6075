#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "freesig/numerics/chen/solver.hpp"
#include "freesig/numerics/runtime/buffer.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/product.hpp"

namespace freesig::chen {
namespace {

/// Paths of like size, with the largest of their bounds over their units.
struct Tile {
  std::span<const std::size_t> members;
  std::size_t first = 0;
  LevelNorms norms{};
  LevelNorms dropped{};
  double unit = 0;
  double truncation = 0;
  double rounding = 0;
  /// The highest level that it has, and the words that any product needs.
  int level = 0;
  std::size_t word_count = 0;
  /// One word a row, from the last to the first, so that small products are summed first.
  Buffer<double> words{};

  void fill(SignedSide& side) {
    const std::size_t count = members.size();
    double* const last = words.reserve(word_count * count) + (word_count - 1) * count;
    constexpr std::size_t run = 128;
    for (std::size_t from = 0; from < word_count; from += run) {
      cancellation_point();
      const std::size_t end = std::min(from + run, word_count);
      std::fill(last - (end - 1) * count, last - from * count + count, 0.0);
      for (std::size_t n = 0; n < count; ++n) {
        const std::span<const double> entries = side.signatures[members[n]].feature.entries();
        for (std::size_t w = from, stop = std::min(end, entries.size()); w < stop; ++w) {
          *(last - w * count + n) = entries[w];
        }
      }
    }
    for (const std::size_t k : members) side.signatures[k].feature = {};
  }
};

/// A side's paths, sorted by the size of their high levels, and cut into tiles.
struct TiledSide {
  std::vector<std::size_t> order;
  std::vector<std::size_t> rank;
  std::vector<std::size_t> tile_of;
  std::vector<Tile> tiles;

  TiledSide(const SignedSide& side, const LevelNorms& telling)
      : order(side.paths.size()), rank(order.size()), tile_of(order.size()) {
    std::vector<double> sizes(order.size());
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      sizes[k] = side.bounds[k].reach().dot(telling) / side.units[k];
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t k) { return sizes[k]; });
    // The largest paths differ the most, so their tiles are small. 24 is the product's width.
    for (std::size_t first = 0; first < order.size(); first += tiles.back().members.size()) {
      const std::size_t count = 24 * std::clamp<std::size_t>(first / 72, 1, 8);
      Tile& tile = tiles.emplace_back(
          Tile{std::span(order).subspan(first, std::min(count, order.size() - first)), first});
      for (const std::size_t& k : tile.members) {
        rank[k] = &k - order.data();
        tile_of[k] = tiles.size() - 1;
        tile.norms.raise_to(1 / side.units[k] * side.bounds[k].norms);
        tile.dropped.raise_to(1 / side.units[k] * side.bounds[k].dropped);
        tile.unit = std::max(tile.unit, side.units[k]);
        tile.truncation = std::max(tile.truncation, side.errors[k].truncation);
        tile.rounding = std::max(tile.rounding, side.errors[k].rounding);
        tile.level = std::max(tile.level, side.signatures[k].feature.level());
      }
    }
  }
};

/// Where the products of two tiles stop, and all their truncation over the paths' units.
struct Cut {
  std::size_t words = 0;
  double truncation = 0;
};

Cut cut_for(const Problem& problem, const Tile& x, const Tile& y) {
  const auto felt = [top = problem.spec->level.value_or(LevelNorms::count)](
                        const LevelNorms& norms) { return norms.up_to(top); };
  double truncation =
      std::min(x.truncation + y.truncation,
               felt(x.dropped).dot(y.norms + y.dropped) + felt(x.norms).dot(y.dropped));
  int level = std::min(x.level, y.level);
  for (; level > 0; --level) {
    const double next = truncation + x.norms.at[level] * y.norms.at[level];
    if (!(next <= problem.accuracy.tolerance)) break;
    truncation = next;
  }
  return {static_cast<std::size_t>(word_count(problem.pairs.xs[0].channels(), level)), truncation};
}

Matrix<double> multiply(const TiledSide& rows, const TiledSide& columns, const Matrix<Cut>& cuts,
                        const Control& control) {
  const bool is_symmetric = &rows == &columns;
  // Its columns are in sorted order until the end, so that every write is a long one.
  Matrix<double> values(rows.order.size(), columns.order.size());
  std::vector<std::vector<double>> scratch(worker_count(control));
  polled_for(cuts.entries().size(), control.stage(0, 0.9), [&](std::size_t k, unsigned worker) {
    const Tile& x = rows.tiles[k / cuts.columns()];
    const Tile& y = columns.tiles[k % cuts.columns()];
    if (is_symmetric && y.first > x.first) return;
    const std::size_t words = cuts.entries()[k].words;
    const auto start = [&](const Tile& tile) {
      return tile.words.data() + (tile.word_count - words) * tile.members.size();
    };
    const std::size_t height = x.members.size();
    const std::size_t length = y.members.size();
    std::vector<double>& sums = scratch[worker];
    sums.assign(height * length, 0);
    add_matrix_product(height, length, words, {start(x), 1, height}, {start(y), length, 1},
                       sums.data(), length);
    for (std::size_t i = 0; i < height; ++i) {
      std::copy_n(&sums[i * length], length, &values(x.members[i], y.first));
    }
    for (std::size_t j = 0; is_symmetric && &x != &y && j < length; ++j) {
      double* const mirror = &values(y.members[j], x.first);
      for (std::size_t i = 0; i < height; ++i) mirror[i] = sums[i * length + j];
    }
  });
  parallel_for(values.rows(), control.stage(0.9, 1), [&](std::size_t i, unsigned worker) {
    const std::span<double> row = values.row(i);
    std::vector<double>& sorted = scratch[worker];
    sorted.assign(row.begin(), row.end());
    std::ranges::transform(columns.rank, row.begin(), [&](std::size_t j) { return sorted[j]; });
  });
  return values;
}

Estimate with_errors(double value, double truncation, SignedSample& sample, Pair pair) {
  const double unit = sample.rows().units[pair.row] * sample.columns().units[pair.column];
  return {value, unit * truncation,
          unit * (sample.rows().errors[pair.row].rounding +
                  sample.columns().errors[pair.column].rounding)};
}

}  // namespace

Solution gram(const Problem& problem, SignedSample& sample, const Control& control) {
  const auto telling = [&](const LevelNorms& partners) {
    const int top = partners.level_for(partners, problem.accuracy.tolerance);
    return partners.above(std::max(0, top - 4)).up_to(top - 1);
  };
  TiledSide rows(sample.rows(), telling(sample.columns().envelope));
  std::optional<TiledSide> others;
  if (!problem.pairs.is_symmetric()) {
    others.emplace(sample.columns(), telling(sample.rows().envelope));
  }
  TiledSide& columns = others ? *others : rows;

  Matrix<Cut> cuts(rows.tiles.size(), columns.tiles.size());
  bool is_accurate = true;
  double largest = 0;
  for (std::size_t a = 0; a < cuts.rows(); ++a) {
    for (std::size_t b = 0; b < cuts.columns(); ++b) {
      Tile& x = rows.tiles[a];
      Tile& y = columns.tiles[b];
      const Cut cut = cuts(a, b) = !others && b < a ? cuts(b, a) : cut_for(problem, x, y);
      x.word_count = std::max(x.word_count, cut.words);
      y.word_count = std::max(y.word_count, cut.words);
      const double error = cut.truncation + x.rounding + y.rounding;
      is_accurate = is_accurate && error <= problem.accuracy.limit;
      largest = std::max(largest, error * x.unit * y.unit);
    }
  }
  const std::size_t count = rows.tiles.size();
  parallel_for(count + (others ? others->tiles.size() : 0), control.stage(0, 0),
               [&](std::size_t k, unsigned /*worker*/) {
                 (k < count ? rows.tiles[k] : columns.tiles[k - count])
                     .fill(k < count ? sample.rows() : sample.columns());
               });
  Matrix<double> values = multiply(rows, columns, cuts, control);
  if (problem.takes_bare_values && is_accurate) {
    return {.values = {1, 1, {.truncation = largest}}, .bare_values = std::move(values)};
  }
  Solution solution{.values = problem.pairs.table<Estimate>()};
  parallel_for(values.rows(), control.stage(1, 1), [&](std::size_t i, unsigned /*worker*/) {
    for (std::size_t j = 0; j < values.columns(); ++j) {
      solution.values(i, j) = with_errors(
          values(i, j), cuts(rows.tile_of[i], columns.tile_of[j]).truncation, sample, {i, j});
    }
  });
  return solution;
}

Solution paired(const Problem& problem, SignedSample& sample) {
  Solution solution{.values = problem.pairs.table<Estimate>()};
  for (std::size_t k = 0; k < problem.pairs.size(); ++k) {
    cancellation_point();
    const Feature& x = sample.rows().signatures[k].feature;
    solution.values(k, 0) = with_errors(
        x.dot(sample.columns().signatures[k].feature),
        sample.rows().errors[k].truncation + sample.columns().errors[k].truncation, sample, {k, k});
  }
  return solution;
}

}  // namespace freesig::chen
