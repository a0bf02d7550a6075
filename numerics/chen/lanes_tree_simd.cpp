// The tree of tree.cpp for several paths at once, one in each lane. On small tensors most of that
// tree's time goes to its bounds and to short rows, and here both are whole vectors.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "freesig/numerics/chen/tree.hpp"
#include "freesig/numerics/problem/problem.hpp"
#include "freesig/numerics/runtime/buffer.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/chen/lanes_tree_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::chen::HWY_NAMESPACE {

using namespace freesig::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

/// LevelNorms for each lane. Its last entry is the sum of all the levels from there on.
struct LaneNorms {
  static constexpr int last = 22;

  Vector at[last + 1];

  void clear() {
    for (Vector& norm : at) norm = broadcast(0);
  }

  void set_to_length(Vector length) {
    at[0] = broadcast(1);
    for (int m = 1; m <= last; ++m) {
      at[m] = hn::Max(hn::Mul(at[m - 1], hn::Mul(length, broadcast(1.0 / m))), broadcast(1e-100));
    }
    // From there on, each term is at most this share of the one before.
    const Vector ratio = hn::Min(hn::Mul(length, broadcast(1.0 / last)), broadcast(1));
    at[last] = hn::Div(at[last], hn::Sub(broadcast(1), ratio));
  }

  /// Adds the product of `b` with the levels of `a` up to `top`.
  void add_product(const LaneNorms& a, int top, const LaneNorms& b) {
    Vector beyond = broadcast(0);
    for (int j = 0; j <= top; ++j) {
      beyond = hn::Add(beyond, b.at[last - j]);
      at[last] = hn::MulAdd(a.at[j], beyond, at[last]);
      for (int m = j; m < last; ++m) at[m] = hn::MulAdd(a.at[j], b.at[m - j], at[m]);
    }
  }

  /// The lowest level above which every lane is within its allowance, or else `last`.
  [[nodiscard]] int level_for(const LaneNorms& other, Vector allowance) const {
    Vector dropped = hn::Mul(at[last], other.at[last]);
    int level = last;
    while (level > 0 && hn::AllTrue(Tag(), hn::Le(dropped, allowance))) {
      --level;
      dropped = hn::MulAdd(at[level], other.at[level], dropped);
    }
    return level;
  }

  void set_lane(std::size_t lane, const LevelNorms& norms) {
    for (int m = 0; m < last; ++m) entry(m, lane) = norms.at[m];
    entry(last, lane) =
        std::max(*std::max_element(norms.at.begin() + last, norms.at.end()), norms.rest);
  }
  [[nodiscard]] LevelNorms lane(std::size_t lane) {
    LevelNorms norms{.rest = entry(last, lane)};
    for (int m = 0; m < LevelNorms::count; ++m) norms.at[m] = entry(std::min(m, last), lane);
    return norms;
  }

 private:
  double& entry(int m, std::size_t lane) { return reinterpret_cast<double*>(&at[m])[lane]; }
};

struct LanePart {
  int level = 0;
  Buffer<double> words;
  LaneNorms norms;
  LaneNorms dropped;
  LaneNorms rounding;
};

class LaneSigner {
 public:
  using Runs = std::array<std::span<const double>, width>;

  /// Spare lanes repeat the last path.
  explicit LaneSigner(std::span<const Signing> paths) : channels_(paths[0].path->channels()) {
    double tolerances[width];
    std::size_t longest = 0;
    for (std::size_t lane = 0; lane < width; ++lane) {
      const Signing& job = paths[std::min(lane, paths.size() - 1)];
      paths_[lane] = job.path;
      whole_[lane] = job.path->lengths();
      partners_.set_lane(lane, job.aim->partners);
      importance_.set_lane(lane, job.aim->importance);
      tolerances[lane] = job.aim->tolerance;
      longest = std::max(longest, job.path->size());
    }
    tolerance_ = load(tolerances);
    depths_ = depths_for(longest);
    for (int m = 1; m <= LaneNorms::last; ++m) {
      starts_[m] = std::min(starts_[m - 1] * channels_ + 1, 2 * tuning::most_words_in_a_lane_tree);
    }
  }

  /// Returns false if a level is too high for lanes.
  bool sign(LanePart& whole) const { return sign(whole_, 1, whole); }

  void extract(LanePart& whole, std::size_t lane, const Aim& aim, Signed& result) const {
    result.bounds = {
        whole.norms.lane(lane), whole.dropped.lane(lane), whole.rounding.lane(lane), {}, {}};
    result.whole.signature = Feature(channels_, trim(result.bounds, whole.level, aim));
    const std::span<double> entries = result.whole.signature.entries();
    const double* const words = whole.words.data() + lane;
    for (std::size_t w = 0; w < entries.size(); ++w) entries[w] = words[w * width];
  }

 private:
  /// `lengths` are those of each lane's steps.
  bool sign(const Runs& lengths, double fraction, LanePart& part) const {
    const LaneNorms& importance = fraction == 1 ? partners_ : importance_;
    Vector allowance = hn::Mul(tolerance_, broadcast(share_of(fraction, depths_)));
    const std::size_t count = std::ranges::max(lengths, {}, &std::span<const double>::size).size();
    LaneNorms terms;
    part.dropped.clear();
    part.rounding.clear();
    if (count <= tuning::longest_run) {
      double sums[width];
      for (std::size_t lane = 0; lane < width; ++lane) {
        sums[lane] = std::reduce(lengths[lane].begin(), lengths[lane].end());
      }
      terms.set_to_length(hn::Mul(load(sums), broadcast(0.5)));
      const int lower = terms.level_for(importance, hn::Mul(allowance, broadcast(0.5)));
      terms.set_to_length(load(sums));
      const int level = terms.level_for(importance, allowance);
      if (count <= 1 ||
          (fits(level) && !tuning::is_worth_halving_in_lanes(
                              count, starts_[level + 1], starts_[lower + 1], lower, channels_))) {
        if (!start(part, level)) return false;
        Runs steps;
        for (std::size_t lane = 0; lane < width; ++lane) {
          steps[lane] = paths_[lane]->increments().entries().subspan(
              (lengths[lane].data() - whole_[lane].data()) * channels_,
              lengths[lane].size() * channels_);
        }
        std::fill_n(part.words.data(), starts_[level + 1] * width, 0.0);
        set_to_runs_in_lanes(part.words.data(), channels_, level, steps);
        cut(part, terms, run_roundings(count, level));
        return true;
      }
    }
    cancellation_point();
    Runs left;
    Runs right;
    for (std::size_t lane = 0; lane < width; ++lane) {
      left[lane] = lengths[lane].first(lengths[lane].size() / 2);
      right[lane] = lengths[lane].subspan(left[lane].size());
    }
    LanePart a;
    LanePart b;
    if (!sign(left, fraction / 2, a) || !sign(right, fraction / 2, b)) return false;
    part.dropped.add_product(a.norms, a.level, b.dropped);
    part.dropped.add_product(b.norms, b.level, a.dropped);
    part.dropped.add_product(a.dropped, LaneNorms::last, b.dropped);
    part.rounding.add_product(a.norms, a.level, b.rounding);
    part.rounding.add_product(b.norms, b.level, a.rounding);
    terms.clear();
    terms.add_product(a.norms, a.level, b.norms);
    for (int m = 0; fraction == 1 && m <= LaneNorms::last; ++m) {
      allowance = hn::Max(hn::NegMulAdd(part.dropped.at[m], partners_.at[m], allowance),
                          hn::Mul(tolerance_, broadcast(0.5)));
    }
    if (!start(part, std::min(terms.level_for(importance, allowance), a.level + b.level)))
      return false;
    join(part, a, b);
    cut(part, terms, part.level + 1);
    return true;
  }

  [[nodiscard]] bool fits(int level) const {
    return level < LaneNorms::last && starts_[level + 1] <= tuning::most_words_in_a_lane_tree;
  }

  bool start(LanePart& part, int level) const {
    if (!fits(level)) return false;
    part.level = level;
    part.words.reserve(starts_[level + 1] * width);
    return true;
  }

  /// Each block of a level takes all its terms while it is in the cache.
  void join(LanePart& product, const LanePart& left, const LanePart& right) const {
    const auto count = [&](int m) { return starts_[m + 1] - starts_[m]; };
    std::size_t block = 1;
    for (int m = 0; m <= product.level; ++m) {
      block = count(m) <= 256 ? count(m) : block;
      for (std::size_t first = 0; first < count(m); first += block) {
        double* const words = product.words.data() + (starts_[m] + first) * width;
        for (std::size_t w = 0; w < block; ++w) store(broadcast(0), words + w * width);
        for (int j = std::max(0, m - left.level); j <= std::min(m, right.level); ++j) {
          const std::size_t length = std::min(count(j), block) * width;
          const double* a = left.words.data() + (starts_[m - j] + first / count(j)) * width;
          const double* const b = right.words.data() + (starts_[j] + first % count(j)) * width;
          for (double* out = words; out < words + block * width; out += length, a += width) {
            const Vector factor = load(a);
            for (std::size_t k = 0; k < length; k += width) {
              store(hn::MulAdd(factor, load(b + k), load(out + k)), out + k);
            }
          }
        }
      }
    }
  }

  void cut(LanePart& part, const LaneNorms& terms, double roundings) const {
    for (int m = 0; m <= part.level; ++m) {
      Vector sums[2] = {broadcast(0), broadcast(0)};
      for (std::size_t w = starts_[m]; w < starts_[m + 1]; ++w) {
        const Vector word = load(part.words.data() + w * width);
        sums[0] = hn::MulAdd(word, word, sums[0]);
        std::swap(sums[0], sums[1]);
      }
      part.norms.at[m] = hn::Sqrt(hn::Add(sums[0], sums[1]));
      part.rounding.at[m] = hn::MulAdd(broadcast(m > 0 ? roundings * unit_roundoff : 0),
                                       terms.at[m], part.rounding.at[m]);
    }
    for (int m = part.level + 1; m <= LaneNorms::last; ++m) {
      part.norms.at[m] = part.rounding.at[m] = broadcast(0);
      part.dropped.at[m] = hn::Add(part.dropped.at[m], terms.at[m]);
    }
  }

  LaneNorms partners_;
  LaneNorms importance_;
  Vector tolerance_;
  std::array<const Steps*, width> paths_;
  Runs whole_;
  std::size_t channels_;
  double depths_;
  /// Of each level, among the words.
  std::array<std::size_t, LaneNorms::last + 1> starts_{};
};

void sign_side_by_side(std::span<Signing> paths) {
  for (; 2 * paths.size() > width; paths = paths.subspan(std::min(width, paths.size()))) {
    const std::span<Signing> group = paths.first(std::min(width, paths.size()));
    const LaneSigner signer(group);
    LanePart whole;
    if (!signer.sign(whole)) continue;
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      signer.extract(whole, lane, *group[lane].aim, group[lane].result.emplace());
    }
  }
}

}  // namespace freesig::chen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::chen {

HWY_EXPORT(sign_side_by_side);

void sign_in_lanes(std::span<Signing> paths) { HWY_DYNAMIC_DISPATCH(sign_side_by_side)(paths); }

}  // namespace freesig::chen
#endif
