#include "freesig/numerics/fock/path_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::fock {
namespace {

constexpr double bytes_per_part = 300;  // beside its words

/// The tolerance is split between errors linear in the dropped terms and errors quadratic in them.
constexpr double linear_part = 0.6;
/// Above this, cubic errors would not be negligible. Such features are cheap anyway.
constexpr double loosest_tolerance = 1e-4;

int level_with_at_most(double words, std::size_t channels) {
  if (channels < 2) return level_limit;
  return std::max(1, static_cast<int>(std::log2(words) / std::log2(channels)));
}

double feature_bytes(std::size_t channels, int level) {
  return word_count(channels, level) * sizeof(double);
}

void add_to(Profile& sum, ProfileView terms) {
  sum.resize(std::max(sum.size(), terms.size()));
  for (std::size_t m = 0; m < terms.size(); ++m) sum[m] += terms[m];
}

/// Cuts `weights` at the lowest level that leaves out at most `budget`, and returns the rest.
Profile split_off_tail(Profile& weights, ProfileView importance, double budget) {
  Profile tail(weights.size());
  while (weights.size() > 1) {
    const std::size_t top = weights.size() - 1;
    budget -= weights[top] * (top < importance.size() ? importance[top] : 1);
    if (budget < 0) break;
    tail[top] = weights[top];
    weights.pop_back();
  }
  return tail;
}

}  // namespace

struct PathTree::Sketch {
  Feature feature;
  Profile norms;
  Profile errors;
};

/// One walk over the tree. Without a multiplier it only counts, with the bounds for norms.
struct PathTree::Pass {
  WickMultiplier* multiplier = nullptr;
  EmbeddingCost cost{};
  Keep keep = Keep::whole;
  std::vector<Part> parts{};
  bool partners_constant = false;
  double weighted_dropped = 0;
  double dropped = 0;
};

double segment_count(const Steps& steps) {
  double count = 0;
  for (const double length : steps.lengths()) count += cuts_for(length);
  return std::max(count, 1.0);
}

int line_level(double length, double least_norm) {
  int level = 0;
  for (double norm = length; norm > least_norm; norm *= length / (level + 1)) ++level;
  return level;
}

double least_embedding_flops(const Steps& steps, double tolerance) {
  // Below the root, the least importance keeps every level of at least this norm.
  const double kept = std::sqrt(tolerance);
  double flops = 0;
  for (std::size_t k = 0; steps.size() > 1 && k < steps.size(); ++k) {
    const double length = std::min(steps.lengths()[k], longest_segment / 2);
    flops +=
        tuning::flops_per_segment_byte * feature_bytes(steps.channels(), line_level(length, kept));
  }
  return flops;
}

PathTree::PathTree(const Steps& steps, double tolerance, Resolution resolution)
    : channels_(steps.channels()),
      tolerance_(std::min(tolerance, loosest_tolerance)),
      negligible_(1e-4 * std::min(tolerance, resolution.tolerance) / segment_count(steps)),
      sketch_tolerance_(resolution.tolerance),
      sketch_level_(level_with_at_most(resolution.words, channels_)),
      directions_(static_cast<std::size_t>(segment_count(steps)), channels_),
      bounds_(2 * directions_.rows() - 1) {
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double length = steps.lengths()[k];
    const double cuts = cuts_for(length);
    for (std::size_t cut = 0; cut < static_cast<std::size_t>(cuts); ++cut) {
      std::ranges::transform(steps.increments().row(k), directions_.row(lengths_.size()).begin(),
                             [length](double entry) { return length > 0 ? entry / length : 0; });
      lengths_.push_back(length / cuts);
    }
  }
  lengths_.resize(directions_.rows());  // A constant path is one segment of length 0.
}

PathTree::Node PathTree::root() const { return {0, 0, lengths_.size(), 0, 1}; }

std::optional<PathTree> PathTree::survey(const Steps& steps, double tolerance,
                                         Resolution resolution) {
  PathTree tree(steps, tolerance, resolution);
  WickMultiplier multiplier(tree.channels_);
  tree.sketch(tree.root(), multiplier);
  if (!tree.bounded_) return std::nullopt;
  return tree;
}

PathTree::Sketch PathTree::sketch(const Node& node, WickMultiplier& multiplier) {
  const double budget = sketch_tolerance_ * node.share;
  Sketch result;
  if (node.count == 1) {
    result.norms = bounds_[node.index] = segment_profile(lengths_[node.first], negligible_);
    split_off_tail(result.norms, {}, budget);
    result.norms.resize(std::min<std::size_t>(result.norms.size(), sketch_level_ + 1));
    result.errors = bounds_[node.index];
    std::fill_n(result.errors.begin(), result.norms.size(), 0);
    result.feature = segment_feature(directions_.row(node.first), result.norms);
    return result;
  }
  if (node.count >= 256) cancellation_point();
  const Sketch left = sketch(node.left(), multiplier);
  if (!bounded_) return {};
  const Sketch right = sketch(node.right(), multiplier);
  if (!bounded_) return {};

  Selection selection = select_terms(left.norms, right.norms, {}, budget, channels_, sketch_level_);
  result.feature = multiplier.multiply(left.feature, right.feature, selection);
  result.norms = result.feature.profile();
  result.errors = std::move(selection.dropped);
  add_product_bound(result.errors, left.errors, bounds_[node.right().index]);
  add_product_bound(result.errors, left.norms, right.errors);
  while (!result.errors.empty() && result.errors.back() < negligible_) result.errors.pop_back();
  bounded_ = result.errors.size() <= level_limit;

  Profile& bound = bounds_[node.index];
  bound = result.errors;
  add_to(bound, result.norms);
  for (double& entry : bound) entry = std::min(entry, 1.0);
  return result;
}

Part PathTree::evaluate(const Node& node, ProfileView importance, Pass& pass) const {
  const double budget = linear_part * tolerance_ * node.error_share();
  // A term that no true partner feels can still meet another dropped term, as when both paths
  // retrace themselves. So every level has a least importance, except where nothing else is
  // dropped.
  const bool meets_others = node.depth > 0 || !pass.partners_constant;
  Profile guarded(importance.begin(), importance.end());
  for (double& entry : guarded) entry = std::max(entry, meets_others ? least_importance() : 0);
  // `feature_bytes` is what the finished parts hold; a new part replaces its two factors.
  const double held_outside = pass.cost.feature_bytes;
  const auto account = [&](int level, double flops, ProfileView dropped) {
    EmbeddingCost& cost = pass.cost;
    const double bytes = feature_bytes(channels_, level);
    cost = {cost.flops + tuning::flops_per_node + flops, held_outside + bytes,
            std::max(cost.peak_bytes, cost.feature_bytes + bytes),
            cost.tree_bytes + bytes + bytes_per_part, std::max(cost.level, level)};
    pass.weighted_dropped += weighted_sum(dropped, importance) + negligible_;
    if (meets_others) pass.dropped += weighted_sum(dropped, {});
  };
  Part part;
  if (node.count == 1) {
    part.norms = bounds_[node.index];
    const Profile tail = split_off_tail(part.norms, guarded, budget);
    const int level = static_cast<int>(part.norms.size()) - 1;
    account(level, tuning::flops_per_segment_byte * feature_bytes(channels_, level), tail);
    if (pass.multiplier != nullptr) {
      part.feature = segment_feature(directions_.row(node.first), part.norms);
    }
    return part;
  }
  if (node.count >= 64) cancellation_point();
  const Profile& left_reach = reach(node.left().index);
  const Profile& right_reach = reach(node.right().index);
  Part left =
      evaluate(node.left(), factor_importance(importance, right_reach, left_reach.size()), pass);
  Part right =
      evaluate(node.right(), factor_importance(importance, left_reach, right_reach.size()), pass);

  const Selection selection =
      select_terms(left.norms, right.norms, guarded, budget, channels_, level_limit);
  account(selection.level, selection.flops, selection.dropped);
  if (pass.multiplier == nullptr) {
    part.norms = bounds_[node.index];
    part.norms.resize(selection.level + 1);
  } else if (node.depth > 0 || pass.keep != Keep::parts) {
    part.feature = pass.multiplier->multiply(left.feature, right.feature, selection);
    part.norms = part.feature.profile();
  }
  if (pass.keep != Keep::whole) {
    pass.parts[node.left().index] = std::move(left);
    pass.parts[node.right().index] = std::move(right);
  }
  return part;
}

Part PathTree::evaluate_root(ProfileView partners, Pass& pass) const {
  Profile importance(partners.begin(), partners.end());
  importance.resize(profile().size(), negligible_);
  pass.partners_constant = partners.size() == 1;
  return evaluate(root(), importance, pass);
}

EmbeddingCost PathTree::cost(ProfileView partners) const {
  Pass pass;
  evaluate_root(partners, pass);
  return pass.cost;
}

Embedding PathTree::embed(ProfileView partners, Keep keep) const {
  WickMultiplier multiplier(channels_);
  Pass pass{.multiplier = &multiplier, .keep = keep};
  pass.parts.resize(keep == Keep::whole ? 0 : bounds_.size());
  Part whole = evaluate_root(partners, pass);
  return {std::move(whole.feature),
          cubic_margin * (pass.weighted_dropped + pass.dropped * pass.dropped), rounding(),
          std::move(pass.parts)};
}

double PathTree::least_importance() const {
  return linear_part * std::sqrt(tolerance_ / (1 - linear_part));
}

double PathTree::rounding() const {
  const double length = std::accumulate(lengths_.begin(), lengths_.end(), 0.0);
  const double segments =
      std::min(static_cast<double>(lengths_.size()), 64 * repetition(lengths_).steps);
  const double operations = segments + 4 * length + 4;
  return 2 * operations * std::numeric_limits<double>::epsilon();
}

}  // namespace freesig::fock
