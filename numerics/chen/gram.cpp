#include <algorithm>
#include <numeric>
#include <vector>

#include "freesig/numerics/chen/solver.hpp"
#include "freesig/numerics/runtime/buffer.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/product.hpp"

namespace freesig::chen {
namespace {

/// The signatures of paths of like size, one word a row, from the last word to the first. The many
/// small products of the high levels are then summed before the large ones.
struct Tile {
  std::size_t first = 0;
  std::size_t count = 0;
  int level = 0;
  Buffer<double> words{};
  LevelNorms envelope{};
  double largest_unit = 0;
  double largest_error = 0;
};

/// A side's paths, sorted by the size of their high levels, and cut into tiles.
struct TiledSide {
  std::vector<std::size_t> order;
  std::vector<std::size_t> rank;
  std::size_t side;
  std::vector<Tile> tiles;

  TiledSide(SignedSide& paths, int telling_level, const Control& control)
      : order(paths.paths.size()),
        rank(order.size()),
        // A multiple of the product's width.
        side(24 * std::clamp<std::size_t>(order.size() / 150, 1, 8)),
        tiles(divide_up(order.size(), side)) {
    std::vector<double> sizes(order.size());
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      const Bounds& bounds = paths.bounds[k];
      sizes[k] =
          (bounds.norms.at[telling_level] + bounds.dropped.at[telling_level]) / paths.units[k];
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t k) { return sizes[k]; });
    for (std::size_t k = 0; k < order.size(); ++k) rank[order[k]] = k;
    parallel_for(tiles.size(), control, [&](std::size_t t, unsigned /*worker*/) {
      tiles[t].first = t * side;
      tiles[t].count = std::min(side, order.size() - t * side);
      fill(tiles[t], paths);
    });
  }

 private:
  void fill(Tile& tile, SignedSide& paths) const {
    const auto members = std::span(order).subspan(tile.first, tile.count);
    for (const std::size_t k : members) {
      tile.level = std::max(tile.level, paths.signatures[k].feature.level());
      tile.envelope.raise_to(1 / paths.units[k] * paths.bounds[k].norms);
      tile.largest_unit = std::max(tile.largest_unit, paths.units[k]);
      tile.largest_error =
          std::max(tile.largest_error, paths.errors[k].truncation + paths.errors[k].rounding);
    }
    const auto count = static_cast<std::size_t>(word_count(paths.paths[0].channels(), tile.level));
    double* const last = tile.words.reserve(count * tile.count) + (count - 1) * tile.count;
    constexpr std::size_t run = 64;
    for (std::size_t from = 0; from < count; from += run) {
      cancellation_point();
      for (std::size_t n = 0; n < tile.count; ++n) {
        const std::span<const double> entries = paths.signatures[members[n]].feature.entries();
        for (std::size_t w = from; w < std::min(from + run, count); ++w) {
          *(last - w * tile.count + n) = w < entries.size() ? entries[w] : 0;
        }
      }
    }
    for (const std::size_t k : members) paths.signatures[k].feature = {};
  }
};

/// Each pair of tiles is cut at its own level. `cuts` gets what that drops, over the paths' units.
Matrix<double> multiply(const Problem& problem, const TiledSide& rows, const TiledSide& columns,
                        Matrix<double>& cuts, const Control& control) {
  const bool is_symmetric = &rows == &columns;
  const auto words = [channels = problem.pairs.xs[0].channels()](int level) {
    return static_cast<std::size_t>(word_count(channels, level));
  };
  // Its columns are in sorted order until the end, so that every write is a long one.
  Matrix<double> values(rows.order.size(), columns.order.size());
  std::vector<std::vector<double>> scratch(worker_count(control));
  polled_for(cuts.entries().size(), control.stage(0, 0.9), [&](std::size_t k, unsigned worker) {
    const std::size_t a = k / cuts.columns();
    const std::size_t b = k % cuts.columns();
    if (is_symmetric && b < a) return;
    const Tile& x = rows.tiles[a];
    const Tile& y = columns.tiles[b];
    const int level = x.envelope.level_for(y.envelope, problem.accuracy.tolerance / 2);
    cuts(a, b) = x.envelope.above(level).dot(y.envelope);
    const auto start = [&](const Tile& tile) {
      return tile.words.data() + (words(tile.level) - words(level)) * tile.count;
    };
    std::vector<double>& sums = scratch[worker];
    sums.assign(x.count * y.count, 0);
    add_matrix_product(x.count, y.count, words(level), {start(x), 1, x.count},
                       {start(y), y.count, 1}, sums.data(), y.count);
    for (std::size_t i = 0; i < x.count; ++i) {
      std::copy_n(&sums[i * y.count], y.count, &values(rows.order[x.first + i], y.first));
    }
    if (is_symmetric && a != b) {
      cuts(b, a) = cuts(a, b);
      for (std::size_t j = 0; j < y.count; ++j) {
        double* const mirror = &values(rows.order[y.first + j], x.first);
        for (std::size_t i = 0; i < x.count; ++i) mirror[i] = sums[i * y.count + j];
      }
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

Estimate with_errors(double value, const SignedSide& rows, const SignedSide& columns, Pair pair,
                     double cut) {
  const double unit = rows.units[pair.row] * columns.units[pair.column];
  const PathError& x = rows.errors[pair.row];
  const PathError& y = columns.errors[pair.column];
  return {value, unit * (x.truncation + y.truncation + cut), unit * (x.rounding + y.rounding)};
}

}  // namespace

Solution gram(const Problem& problem, SignedSample& sample, const Control& control) {
  const int telling_level = std::clamp(
      sample.rows().envelope.level_for(sample.columns().envelope, problem.accuracy.tolerance) - 2,
      1, LevelNorms::count - 1);
  const TiledSide rows(sample.rows(), telling_level, control.stage(0, 0));
  std::optional<TiledSide> others;
  if (!problem.pairs.is_symmetric()) {
    others.emplace(sample.columns(), telling_level, control.stage(0, 0));
  }
  const TiledSide& columns = others ? *others : rows;
  Matrix<double> cuts(rows.tiles.size(), columns.tiles.size());
  Matrix<double> values = multiply(problem, rows, columns, cuts, control);

  bool is_accurate = true;
  double largest = 0;
  for (std::size_t k = 0; k < cuts.entries().size(); ++k) {
    const Tile& x = rows.tiles[k / cuts.columns()];
    const Tile& y = columns.tiles[k % cuts.columns()];
    const double error = x.largest_error + y.largest_error + cuts.entries()[k];
    is_accurate = is_accurate && error <= problem.accuracy.limit;
    largest = std::max(largest, error * x.largest_unit * y.largest_unit);
  }
  if (problem.takes_bare_values && is_accurate) {
    return {.values = {1, 1, {.truncation = largest}}, .bare_values = std::move(values)};
  }
  Solution solution{.values = problem.pairs.table<Estimate>()};
  parallel_for(values.rows(), control.stage(1, 1), [&](std::size_t i, unsigned /*worker*/) {
    const std::span<const double> row = cuts.row(rows.rank[i] / rows.side);
    for (std::size_t j = 0; j < values.columns(); ++j) {
      solution.values(i, j) = with_errors(values(i, j), sample.rows(), sample.columns(), {i, j},
                                          row[columns.rank[j] / columns.side]);
    }
  });
  return solution;
}

Solution paired(const Problem& problem, SignedSample& sample) {
  Solution solution{.values = problem.pairs.table<Estimate>()};
  for (std::size_t k = 0; k < problem.pairs.size(); ++k) {
    cancellation_point();
    const Feature& x = sample.rows().signatures[k].feature;
    solution.values(k, 0) = with_errors(x.dot(sample.columns().signatures[k].feature),
                                        sample.rows(), sample.columns(), {k, k}, 0);
  }
  return solution;
}

}  // namespace freesig::chen
