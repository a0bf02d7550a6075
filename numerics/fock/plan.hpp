#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/fock/path_tree.hpp"
#include "freesig/numerics/fock/solver.hpp"
#include "freesig/numerics/problem/problem.hpp"

namespace freesig::fock {

/// One collection of paths, surveyed.
struct SurveyedPaths {
  std::vector<PathTree> trees;
  /// Bounds the profile of every path that one of these will meet.
  Profile partners;
};

/// How a Gram matrix will be computed. It does not depend on the number of threads.
struct FeaturePlan {
  SurveyedPaths rows;
  SurveyedPaths columns;  ///< Empty in the symmetric case.
  /// Features are held for this many rows and as many columns at a time.
  std::size_t block_size = 1;
  /// For a derivative: how many paths' weighted partners are held at a time, and whether every
  /// path's parts are held with its feature.
  std::size_t partner_block_size = 1;
  bool keeps_parts = false;
  /// The most threads that can compute features at once within the memory in `cost`.
  unsigned embedding_threads = 1;
  Cost cost;
  /// The parts of the cost that one path needs: the mean flops, and the most bytes.
  double flops_per_path = 0;
  double bytes_per_path = 0;
  /// Of the largest feature.
  double feature_bytes = 0;
};

struct Request {
  Output output;
  PairSet pairs;  ///< For means, the two samples.
  double tolerance;
  double flop_budget = std::numeric_limits<double>::infinity();
};

/// Declines as predict_cost does.
std::optional<FeaturePlan> make_plan(const Request& request, const Control& control);
/// Throws LimitError instead.
FeaturePlan require_plan(const Request& request, const Control& control);

/// Throws LimitError if the machine has too little memory.
void require_room(const FeaturePlan& plan);

// Each takes a plan for its own Output, and requires room for it.
Matrix<Estimate> gram(const FeaturePlan& plan, const Control& control);
MeanKernels mean_kernels(const FeaturePlan& plan, const Control& control);
/// Leaves out the diagonal of a symmetric matrix, which is constant.
GramDerivative differentiate(const PairSet& pairs, const FeaturePlan& plan, const Control& control);

}  // namespace freesig::fock
