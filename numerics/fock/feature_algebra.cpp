#include "freesig/numerics/fock/feature_algebra.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "freesig/numerics/runtime/product.hpp"

namespace freesig::fock {
namespace {

constexpr std::size_t tile_words = 256;

/// Copies the words [first, first + count) of one level, a path a row; zeros above a path's level.
void pack_words(Embeddings paths, int level, std::size_t first, std::size_t count, double* out) {
  for (const Embedding& path : paths) {
    out = level <= path.feature.level()
              ? std::copy_n(path.feature.at_level(level).data() + first, count, out)
              : std::fill_n(out, count, 0.0);
  }
}

const Feature& highest_feature(Embeddings paths) {
  return std::ranges::max_element(paths, {}, [](const Embedding& e) { return e.feature.level(); })
      ->feature;
}

}  // namespace

Matrix<double> dot_products(Embeddings rows, Embeddings columns) {
  Matrix<double> sums(rows.size(), columns.size());
  std::vector<double> left(rows.size() * tile_words);
  std::vector<double> right(columns.size() * tile_words);
  const Feature& highest = highest_feature(rows);
  // The high levels go first, or their many small products would be lost to rounding.
  for (int m = std::min(highest.level(), highest_feature(columns).level()); m >= 0; --m) {
    const std::size_t words = highest.at_level(m).size();
    for (std::size_t first = 0; first < words; first += tile_words) {
      const std::size_t count = std::min(tile_words, words - first);
      pack_words(rows, m, first, count, left.data());
      pack_words(columns, m, first, count, right.data());
      add_matrix_product(rows.size(), columns.size(), count, {left.data(), count, 1},
                         {right.data(), 1, count}, sums.data(), columns.size());
    }
  }
  return sums;
}

void add_mixtures(const Matrix<double>& shares, Embeddings paths, std::span<Feature> mixtures,
                  const Control& control) {
  const Feature& highest = highest_feature(paths);
  for (Feature& mixture : mixtures) mixture.rise_to(highest);
  constexpr std::size_t run = 240;  // a multiple of the product's width
  std::vector<std::pair<int, std::size_t>> runs;
  for (int m = 0; m <= highest.level(); ++m) {
    for (std::size_t first = 0; first < highest.at_level(m).size(); first += run) {
      runs.emplace_back(m, first);
    }
  }
  std::vector<std::vector<double>> scratch(worker_count(control));
  parallel_for(runs.size(), control, [&](std::size_t index, unsigned worker) {
    const auto [m, first] = runs[index];
    const std::size_t count = std::min(run, highest.at_level(m).size() - first);
    scratch[worker].resize((mixtures.size() + paths.size()) * count);
    double* const sums = scratch[worker].data();
    double* const words = std::fill_n(sums, mixtures.size() * count, 0.0);
    pack_words(paths, m, first, count, words);
    add_matrix_product(mixtures.size(), count, paths.size(), {shares.data(), paths.size(), 1},
                       {words, count, 1}, sums, count);
    for (std::size_t i = 0; i < mixtures.size(); ++i) {
      double* const out = mixtures[i].at_level(m).data() + first;
      std::transform(out, out + count, sums + i * count, out, std::plus<>());
    }
  });
}

}  // namespace freesig::fock
