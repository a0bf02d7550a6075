#include "freesig/numerics/fock/solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/fock/feature_algebra.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"

namespace freesig::fock {
namespace {

constexpr std::size_t tile_paths = 96;

Estimate with_errors(double value, const Embedding& x, const Embedding& y) {
  return {value, x.truncation + y.truncation, x.rounding + y.rounding};
}

/// The features of consecutive paths of one side.
struct FeatureBlock {
  std::size_t first = 0;
  std::vector<Embedding> paths;

  [[nodiscard]] std::size_t tiles() const { return (paths.size() + tile_paths - 1) / tile_paths; }
  [[nodiscard]] Embeddings tile(std::size_t index) const {
    const Embeddings rest = Embeddings(paths).subspan(index * tile_paths);
    return rest.first(std::min(tile_paths, rest.size()));
  }
};

class GramFiller {
 public:
  GramFiller(const FeaturePlan& plan, const Control& control)
      : plan_(plan),
        control_(control),
        symmetric_(plan.columns.trees.empty()),
        columns_(symmetric_ ? plan.rows : plan.columns),
        gram_(plan.rows.trees.size(), columns_.trees.size()) {}

  Matrix<Estimate> fill() && {
    const std::size_t size = plan_.block_size;
    const double row_blocks = std::ceil(static_cast<double>(gram_.rows()) / size);
    const double column_blocks = std::ceil(static_cast<double>(gram_.columns()) / size);
    stride_ = 1 / (row_blocks * (symmetric_ ? (row_blocks + 1) / 2 : column_blocks));
    FeatureBlock rows;
    FeatureBlock columns;
    for (std::size_t i = 0; i < gram_.rows(); i += size) {
      for (std::size_t j = symmetric_ ? i : 0; j < gram_.columns(); j += size) {
        const bool diagonal = symmetric_ && i == j;
        embed(rows, i, diagonal ? nullptr : &columns, j);
        multiply(rows, diagonal ? rows : columns);
        done_ += stride_;
      }
    }
    return std::move(gram_);
  }

 private:
  /// Moves the blocks to these positions, computing only the features that are not already held.
  void embed(FeatureBlock& rows, std::size_t i, FeatureBlock* columns, std::size_t j) const {
    struct Job {
      const SurveyedPaths* side;
      std::size_t path;
      Embedding* out;
    };
    std::vector<Job> jobs;
    const auto request = [&](FeatureBlock& block, const SurveyedPaths& side, std::size_t first) {
      if (block.first == first && !block.paths.empty()) return;
      const std::size_t count = std::min(plan_.block_size, side.trees.size() - first);
      block = {first, std::vector<Embedding>(count)};
      for (std::size_t k = 0; k < count; ++k) jobs.push_back({&side, first + k, &block.paths[k]});
    };
    request(rows, plan_.rows, i);
    if (columns != nullptr) request(*columns, columns_, j);
    const Control limited{std::min(worker_count(control_), plan_.embedding_threads),
                          control_.progress};
    polled_for(jobs.size(), limited.stage(done_, done_ + embedding_part * stride_),
               [&](std::size_t k, unsigned /*worker*/) {
                 const SurveyedPaths& side = *jobs[k].side;
                 *jobs[k].out = side.trees[jobs[k].path].embed(side.partners);
               });
  }

  void multiply(const FeatureBlock& rows, const FeatureBlock& columns) {
    const auto fill_tile = [&](std::size_t index, unsigned /*worker*/) {
      const std::size_t first_row = rows.first + index / columns.tiles() * tile_paths;
      const std::size_t first_column = columns.first + index % columns.tiles() * tile_paths;
      if (symmetric_ && first_row > first_column) return;
      const Embeddings xs = rows.tile(index / columns.tiles());
      const Embeddings ys = columns.tile(index % columns.tiles());
      const Matrix<double> values = dot_products(xs, ys);
      for (std::size_t a = 0; a < xs.size(); ++a) {
        for (std::size_t b = 0; b < ys.size(); ++b) {
          const std::size_t i = first_row + a;
          const std::size_t j = first_column + b;
          gram_(i, j) = with_errors(values(a, b), xs[a], ys[b]);
          if (symmetric_) gram_(j, i) = gram_(i, j);
        }
      }
    };
    polled_for(rows.tiles() * columns.tiles(),
               control_.stage(done_ + embedding_part * stride_, std::min(1.0, done_ + stride_)),
               fill_tile);
  }

  static constexpr double embedding_part = 0.8;

  const FeaturePlan& plan_;
  const Control& control_;
  bool symmetric_;
  const SurveyedPaths& columns_;
  Matrix<Estimate> gram_;
  double done_ = 0;
  double stride_ = 1;
};

/// Sums in the paths' order, whichever threads computed their features.
Embedding mean_embedding(const FeaturePlan& plan, const SurveyedPaths& side, const Control& control,
                         double from) {
  const Control limited{std::min(worker_count(control), plan.embedding_threads), control.progress};
  const std::size_t count = side.trees.size();
  const double weight = 1 / static_cast<double>(count);
  const auto reached = [&](std::size_t k) { return from + static_cast<double>(k) * weight / 2; };
  Embedding mean{.feature = {}, .rounding = std::numeric_limits<double>::epsilon() / weight};
  for (std::size_t first = 0; first < count; first += plan.block_size) {
    std::vector<Embedding> block(std::min(plan.block_size, count - first));
    polled_for(block.size(), limited.stage(reached(first), reached(first + block.size())),
               [&](std::size_t k, unsigned /*worker*/) {
                 block[k] = side.trees[first + k].embed(side.partners);
               });
    for (const Embedding& path : block) {
      mean.feature.add(weight, path.feature);
      mean.truncation += weight * path.truncation;
      mean.rounding += weight * path.rounding;
    }
  }
  return mean;
}

/// An empty `ys` stands for `xs` again.
PairSet pairs_of(std::span<const Steps> xs, std::span<const Steps> ys) {
  return ys.empty() ? PairSet{xs, xs, Shape::symmetric} : PairSet{xs, ys};
}

Matrix<Estimate> planned_gram(std::span<const Steps> xs, std::span<const Steps> ys,
                              double tolerance, const Control& control) {
  const PairSet pairs = pairs_of(xs, ys);
  require_memory(static_cast<double>(xs.size() * pairs.ys.size()) * sizeof(Estimate),
                 "the Gram matrix", "compute it in tiles");
  return gram(require_plan({Output::values, pairs, tolerance}, control), control);
}

std::optional<Cost> cost_of(const std::optional<FeaturePlan>& plan) {
  if (!plan) return std::nullopt;
  return plan->cost;
}

}  // namespace

std::optional<Cost> predict_cost(std::span<const Steps> xs, std::span<const Steps> ys,
                                 double tolerance, double flop_budget, const Control& control) {
  return cost_of(make_plan({Output::values, pairs_of(xs, ys), tolerance, flop_budget}, control));
}

std::optional<Cost> predict_mean_cost(std::span<const Steps> xs, std::span<const Steps> ys,
                                      double tolerance, double flop_budget,
                                      const Control& control) {
  return cost_of(make_plan({Output::means, {xs, ys}, tolerance, flop_budget}, control));
}

MeanKernels mean_kernels(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                         const Control& control) {
  return mean_kernels(require_plan({Output::means, {xs, ys}, tolerance}, control), control);
}

MeanKernels mean_kernels(const FeaturePlan& plan, const Control& control) {
  require_room(plan);
  const std::array means{mean_embedding(plan, plan.rows, control, 0),
                         mean_embedding(plan, plan.columns, control, 0.5)};
  const Matrix<double> values = dot_products(means, means);
  return {with_errors(values(0, 0), means[0], means[0]),
          with_errors(values(0, 1), means[0], means[1]),
          with_errors(values(1, 1), means[1], means[1])};
}

Matrix<Estimate> gram(const FeaturePlan& plan, const Control& control) {
  require_room(plan);
  return GramFiller(plan, control).fill();
}

Estimate kernel(const Steps& x, const Steps& y, double tolerance, const Control& control) {
  return planned_gram({&x, 1}, {&y, 1}, tolerance, control)(0, 0);
}

Matrix<Estimate> gram(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                      const Control& control) {
  if (xs.empty() || ys.empty()) return {xs.size(), ys.size()};
  return planned_gram(xs, ys, tolerance, control);
}

Matrix<Estimate> gram(std::span<const Steps> xs, double tolerance, const Control& control) {
  if (xs.empty()) return {};
  return planned_gram(xs, {}, tolerance, control);
}

}  // namespace freesig::fock
