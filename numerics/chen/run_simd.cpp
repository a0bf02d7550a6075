// The signature of a run of steps, from the last one back. Prepending exp(v) is Horner's rule:
//
//     h_j(c u) = S(c u) + v_c h_{j+1}(u) / (j + 1),      h_j(empty word) = 1,
//
// and h_0 is the new S. A word needs only its own suffix, so the tree of words is walked once, and
// each node hands its h for all the steps to its children. No tensor is read or written at each
// step. The lanes of a vector hold neighbouring suffixes, and so neighbouring coefficients, or else
// the same word of several paths.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/chen/algebra.hpp"
#include "freesig/numerics/runtime/buffer.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/chen/run_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::chen::HWY_NAMESPACE {

using namespace freesig::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

/// The children of a node whose streams are held at once.
constexpr std::size_t siblings = 4;

/// The words of one level, whose subtrees are walked side by side.
struct Seeds {
  std::size_t channels = 0;
  std::size_t level = 1;
  std::size_t count = 0;
  std::size_t shorter_words = 0;
  /// For each vector of seeds and each place from the end, the letters in its lanes.
  std::vector<std::int64_t> letters;

  Seeds() = default;
  /// Longer seeds leave fewer lanes idle, but each vector computes its own suffixes again.
  Seeds(std::size_t alphabet, std::size_t top) : channels(alphabet), count(alphabet) {
    const auto d = static_cast<double>(channels);
    double least = HUGE_VAL;
    double chain = 0;
    for (std::size_t p = 1, words = channels;
         p <= top && p <= 8 && (p == 1 || (channels > 1 && channels <= width));
         ++p, words *= channels) {
      chain += static_cast<double>(top - p) + 4;
      const double subtree = p == top ? 0 : std::pow(d, top - p) * (d + 2) / d;
      if (const double cost = std::ceil(static_cast<double>(words) / width) * (chain + subtree);
          cost < least) {
        least = cost;
        level = p;
        count = words;
      }
    }
    for (std::size_t k = 0; k < level; ++k) shorter_words = shorter_words * channels + 1;
    for (std::size_t first = 0; first < count; first += width) {
      for (std::size_t k = 0, power = 1; k < level; ++k, power *= channels) {
        for (std::size_t lane = 0; lane < width; ++lane) {
          letters.push_back(static_cast<std::int64_t>(
              channels > width ? lane : (first + lane) / power % channels));
        }
      }
    }
  }

  static const Seeds& of(std::size_t alphabet, std::size_t top) {
    thread_local std::vector<Seeds> known;
    known.resize(std::max(known.size(), top + 1));
    if (known[top].channels != alphabet) {
      known[top] = Seeds(alphabet, top);
    }
    return known[top];
  }
};

/// A vector of words of one length. Its stream holds h_1 to h_depth for each step in turn.
struct Node {
  std::size_t index;  ///< In the tensor.
  std::size_t power;  ///< The number of words of its length.
  std::size_t depth;  ///< The levels above it.
  double* stream;
  double* spare;  ///< Where the streams of its children go.

  [[nodiscard]] std::size_t child(std::size_t letter) const { return index + power * (1 + letter); }
};

enum class Job : std::uint8_t {
  start,
  prepend,
  /// To tensors that lie side by side, a vector for each word.
  prepend_in_lanes,
  /// Reads a partner in place of the signature.
  differentiate,
};

/// One walk over the words, for one run of steps.
template <Job Task>
class Walk {
  static constexpr bool adjoint = Task == Job::differentiate;
  static constexpr bool in_lanes = Task == Job::prepend_in_lanes;
  /// The doubles for one word, and for one entry of a step.
  static constexpr std::size_t pitch = in_lanes ? width : 1;

 public:
  using Words = std::conditional_t<adjoint, const double, double>;

  Walk(Words* words, std::size_t channels, std::size_t top, std::size_t steps)
      : words_(words), channels_(channels), top_(top), steps_(steps) {
    const std::size_t entries = steps * channels;
    const std::size_t tables = (entries * pitch + top + 2 * width) / width * width;
    const std::size_t streams =
        steps_ * width * (top + std::min(siblings, channels) * top * (top - 1) / 2);
    reversed_ = scratch_.reserve(tables + streams + (adjoint ? streams + 2 * entries * width : 0));
    std::fill_n(reversed_ + entries * pitch, width, 0.0);
    inverses_ = reversed_ + entries * pitch + width;
    for (std::size_t j = 0; j < top; ++j) inverses_[j] = 1 / static_cast<double>(j + 1);
    root_ = reversed_ + tables;
    for (std::size_t k = 0; k < steps_ * top; ++k) store(broadcast(1), root_ + k * width);
    if constexpr (adjoint) {
      to_adjoint_ = streams;
      slopes_ = root_ + 2 * streams;
      std::fill_n(slopes_, entries * (width + 1), 0.0);
    }
  }

  /// Takes the last of these steps, and makes up their number with zeros.
  void take(std::span<const double> steps, std::size_t lane = 0) {
    const std::size_t channels = channels_;
    const std::size_t given = std::min(steps_, steps.size() / channels);
    for (std::size_t c = 0; c < channels; ++c) {
      double* out = reversed_ + c * pitch + lane;
      for (std::size_t t = 1; t <= steps_; ++t, out += channels * pitch) {
        *out = t <= given ? steps[steps.size() - t * channels + c] : 0;
      }
    }
  }

  void run() {
    const Node root{0, 1, top_, root_, root_ + size(top_)};
    if constexpr (in_lanes) {
      visit(root);
    } else {
      seeds_ = &Seeds::of(channels_, top_);
      if constexpr (Task == Job::prepend) {
        // The first seeds overwrite suffixes that the others start from too.
        thread_local std::vector<double> suffixes;
        suffixes.assign(words_, words_ + seeds_->shorter_words + seeds_->count);
        suffixes_ = suffixes.data();
      }
      for (first_ = 0; first_ < seeds_->count; first_ += width) {
        active_ = std::min(width, seeds_->count - first_);
        follow_seeds(root);
      }
    }
  }

  void gather(std::span<double> by_steps) const {
    for (std::size_t k = 0; k < by_steps.size(); ++k) {
      by_steps[(steps_ - 1 - k / channels_) * channels_ + k % channels_] =
          sum_of(load(slopes_ + k * width)) + slopes_[by_steps.size() * width + k];
    }
  }

 private:
  [[nodiscard]] std::size_t size(std::size_t depth) const { return steps_ * depth * width; }

  static HWY_INLINE Vector entry(const double* step, std::size_t c) {
    return in_lanes ? load(step + c * width) : broadcast(step[c]);
  }
  static HWY_INLINE Vector read(const double* place, std::size_t active) {
    return Task == Job::start ? broadcast(0) : in_lanes ? load(place) : load_some(place, active);
  }

  /// Fills the streams of some children, given their letters' entries of each step.
  template <std::size_t Count, class Letter>
  HWY_INLINE void expand(const Node& node, const Letter& letter, Vector (&sums)[Count]) const {
    const std::size_t depth = node.depth;
    const std::size_t stride = size(depth - 1);
    const double* const inverses = inverses_;
    const double* in = node.stream;
    double* out = node.spare;
    for (std::size_t t = 0, steps = steps_; t < steps; ++t, in += depth * width) {
      Vector v[Count];
      for (std::size_t c = 0; c < Count; ++c) v[c] = letter(t, c);
      for (std::size_t j = 1; j < depth; ++j, out += width) {
        const Vector x = hn::Mul(load(in + j * width), broadcast(inverses[j]));
        for (std::size_t c = 0; c < Count; ++c)
          store(hn::MulAdd(x, v[c], sums[c]), out + c * stride);
      }
      for (std::size_t c = 0; c < Count; ++c) sums[c] = hn::MulAdd(load(in), v[c], sums[c]);
    }
  }

  /// Its adjoint. `sums` start as the partner's entries, and slope(t, c, by) is told the results.
  template <std::size_t Count, class Letter, class Slope>
  HWY_INLINE void contract(const Node& node, const Letter& letter, Vector (&sums)[Count],
                           bool is_first, const Slope& slope) const {
    const std::size_t depth = node.depth;
    const std::size_t stride = size(depth - 1);
    const std::size_t to_adjoint = to_adjoint_;
    for (std::size_t t = steps_; t-- > 0;) {
      double* const in = node.stream + t * depth * width;
      const double* out = node.spare + to_adjoint + t * (depth - 1) * width;
      const auto hand_up = [&](std::size_t j, Vector by) {
        double* const place = in + to_adjoint + j * width;
        store(is_first ? by : hn::Add(by, load(place)), place);
      };
      Vector v[Count];
      Vector by_letter[Count];
      Vector by_input = hn::Zero(Tag());
      for (std::size_t c = 0; c < Count; ++c) {
        v[c] = letter(t, c);
        by_letter[c] = hn::Mul(sums[c], load(in));
        by_input = hn::MulAdd(sums[c], v[c], by_input);
      }
      hand_up(0, by_input);
      for (std::size_t j = 1; j < depth; ++j, out += width) {
        const Vector x = hn::Mul(load(in + j * width), broadcast(inverses_[j]));
        by_input = hn::Zero(Tag());
        for (std::size_t c = 0; c < Count; ++c) {
          const Vector by_output = load(out + c * stride);
          by_letter[c] = hn::MulAdd(by_output, x, by_letter[c]);
          by_input = hn::MulAdd(by_output, v[c], by_input);
          sums[c] = hn::Add(sums[c], by_output);
        }
        hand_up(j, hn::Mul(by_input, broadcast(inverses_[j])));
      }
      for (std::size_t c = 0; c < Count; ++c) slope(t, c, by_letter[c]);
    }
  }

  /// Goes down the suffixes of the seeds. A suffix fills several lanes, and belongs to the first.
  void follow_seeds(const Node& node) {
    const std::size_t level = top_ - node.depth;
    const std::int64_t* const letters = &seeds_->letters[first_ * seeds_->level + level * width];
    const std::size_t skipped = channels_ > width ? first_ : 0;
    const auto letter = [lanes = hn::SetTableIndices(Tag(), letters), entries = reversed_ + skipped,
                         channels = channels_](std::size_t t, std::size_t /*c*/) {
      return hn::TableLookupLanes(load(entries + t * channels), lanes);
    };
    Node child{node.child(0), node.power * channels_, node.depth - 1, node.spare,
               node.spare + size(node.depth - 1)};
    const std::size_t owned = child.power > first_ ? std::min(width, child.power - first_) : 0;
    Words* const place = words_ + (owned > 0 ? child.index + first_ : 0);
    Vector sum[1] = {broadcast(0)};
    if constexpr (Task == Job::prepend) {
      double lanes[width];
      for (std::size_t lane = 0, word = first_ % child.power; lane < width; ++lane) {
        lanes[lane] = suffixes_[child.index + word];
        word = word + 1 == child.power ? 0 : word + 1;
      }
      sum[0] = load(lanes);
    }
    expand(node, letter, sum);
    if (level + 1 < seeds_->level) {
      follow_seeds(child);
    } else if (child.depth > 0) {
      child.index += first_;
      visit(child);
    }
    if constexpr (adjoint) {
      sum[0] = load_some(place, owned);
      double* const slopes = slopes_ + steps_ * channels_ * width + skipped;
      contract(node, letter, sum, true, [&](std::size_t t, std::size_t /*c*/, Vector by) {
        double lanes[width];
        store(by, lanes);
        for (std::size_t lane = 0; lane < active_; ++lane) {
          slopes[t * channels_ + letters[lane]] += lanes[lane];
        }
      });
    } else {
      store_some(sum[0], place, owned);
    }
  }

  void visit(const Node& node) {
    if (node.depth >= 6 || (node.depth >= 3 && channels_ > 4)) cancellation_point();
    if constexpr (!adjoint) {
      if (node.depth <= 4 && finish<8>(node)) return;
      if (node.depth == 1) return visit_children<2 * siblings>(node, 0);
    }
    visit_children<siblings>(node, 0);
  }

  template <std::size_t Count>
  void visit_children(const Node& node, std::size_t from) {
    for (; from + Count <= channels_; from += Count) {
      const auto letter = [steps = reversed_ + from * pitch, stride = channels_ * pitch](
                              std::size_t t, std::size_t c) {
        return entry(steps + t * stride, c);
      };
      const auto place = [&](std::size_t c) { return words_ + node.child(from + c) * pitch; };
      Vector sums[Count];
      for (std::size_t c = 0; c < Count; ++c) {
        sums[c] = adjoint ? broadcast(0) : read(place(c), active_);
      }
      if (!adjoint || node.depth > 1) expand(node, letter, sums);
      if constexpr (!adjoint) {
        for (std::size_t c = 0; c < Count; ++c) store_some(sums[c], place(c), active_);
      }
      for (std::size_t c = 0; node.depth > 1 && c < Count; ++c) {
        const std::size_t stride = size(node.depth - 1);
        visit({node.child(from + c), node.power * channels_, node.depth - 1,
               node.spare + c * stride, node.spare + Count * stride});
      }
      if constexpr (adjoint) {
        for (std::size_t c = 0; c < Count; ++c) {
          sums[c] = load_some(place(c), active_);
        }
        contract(node, letter, sums, from == 0,
                 [slopes = slopes_ + from * width, channels = channels_](std::size_t t,
                                                                         std::size_t c, Vector by) {
                   double* const place = slopes + (t * channels + c) * width;
                   store(hn::Add(load(place), by), place);
                 });
      }
    }
    if constexpr (Count > 1) {
      if (from < channels_) visit_children<Count - 1>(node, from);
    }
  }

  /// The words in the subtree of a child whose parent has this depth.
  static constexpr std::size_t subtree(std::size_t channels, std::size_t depth) {
    return depth == 0 ? 0 : 1 + channels * subtree(channels, depth - 1);
  }

  /// Does the last levels in registers, if they fit and there are at most so many channels.
  template <std::size_t Channels>
  [[nodiscard]] bool finish(const Node& node) const {
    if constexpr (Channels > 1) {
      if (channels_ != Channels) return finish<Channels - 1>(node);
      return finish_levels<Channels, 4>(node);
    }
    return false;
  }

  template <std::size_t Channels, std::size_t Depth>
  [[nodiscard]] bool finish_levels(const Node& node) const {
    constexpr std::size_t count =
        std::min(Channels, (width == 8 ? 24 : 10) / subtree(Channels, Depth));
    if constexpr (count > 0) {
      if (node.depth == Depth) {
        finish_children<Channels, Depth, count>(node, 0);
        return true;
      }
    }
    if constexpr (Depth > 2) return finish_levels<Channels, Depth - 1>(node);
    return false;
  }

  /// One step for the subtrees of `Count` children, whose sums lie in preorder.
  template <std::size_t Channels, std::size_t Depth, std::size_t Count>
  static HWY_INLINE void advance(const Vector* h, const double* step, std::size_t from,
                                 Vector* sums) {
#pragma GCC unroll 8
    for (std::size_t c = 0; c < Count; ++c) {
      Vector* const own = sums + c * subtree(Channels, Depth);
      const Vector v = entry(step, from + c);
      if constexpr (Depth > 1) {
        Vector next[Depth - 1];
#pragma GCC unroll 4
        for (std::size_t j = 1; j < Depth; ++j) {
          next[j - 1] = hn::MulAdd(hn::Mul(h[j], broadcast(1.0 / (j + 1))), v, *own);
        }
        advance<Channels, Depth - 1, Channels>(next, step, 0, own + 1);
      }
      *own = hn::MulAdd(h[0], v, *own);
    }
  }

  /// Calls use(sum, its word) on the same.
  template <std::size_t Channels, std::size_t Depth, std::size_t Count, class Use>
  static HWY_INLINE void for_each_sum(Words* first, std::size_t stride, Vector* sums,
                                      const Use& use) {
#pragma GCC unroll 8
    for (std::size_t c = 0; c < Count; ++c) {
      Vector* const own = sums + c * subtree(Channels, Depth);
      use(*own, first + c * stride);
      if constexpr (Depth > 1) {
        for_each_sum<Channels, Depth - 1, Channels>(first + (c + Channels) * stride,
                                                    Channels * stride, own + 1, use);
      }
    }
  }

  template <std::size_t Channels, std::size_t Depth, std::size_t Count>
  HWY_NOINLINE HWY_FLATTEN void finish_children(const Node& node, std::size_t from) const {
    const std::size_t active = in_lanes ? width : active_;
    for (; from + Count <= Channels; from += Count) {
      Vector sums[Count * subtree(Channels, Depth)];
      Words* const first = words_ + node.child(from) * pitch;
      const std::size_t stride = node.power * pitch;
      for_each_sum<Channels, Depth, Count>(first, stride, sums,
                                           [&](Vector& sum, const double* word)
                                               HWY_ATTR { sum = read(word, active); });
      const double* step = reversed_;
      for (const double* in = node.stream, *end = in + size(Depth); in < end;
           in += Depth * width, step += Channels * pitch) {
        Vector h[Depth];
#pragma GCC unroll 4
        for (std::size_t j = 0; j < Depth; ++j) h[j] = load(in + j * width);
        advance<Channels, Depth, Count>(h, step, from, sums);
      }
      for_each_sum<Channels, Depth, Count>(first, stride, sums,
                                           [&](Vector& sum, double* word)
                                               HWY_ATTR { store_some(sum, word, active); });
    }
    if constexpr (Channels % Count > 0) {
      finish_children<Channels, Depth, Channels % Count>(node, from);
    }
  }

  Words* words_;
  std::size_t channels_;
  std::size_t top_;
  std::size_t steps_;
  const Seeds* seeds_ = nullptr;
  const double* suffixes_ = nullptr;
  std::size_t first_ = 0;       ///< Of the seeds that are in the lanes.
  std::size_t active_ = width;  ///< Their number.
  Buffer<double> scratch_;
  double* inverses_;
  double* reversed_;
  double* root_;
  /// From any place in a stream to its adjoint.
  std::size_t to_adjoint_ = 0;
  /// For each entry of the reversed steps a vector to be summed, and after those a number for each.
  double* slopes_ = nullptr;
};

void walk_run(Feature& signature, std::span<const double> steps) {
  const std::size_t channels = signature.at_level(1).size();
  Walk<Job::start> walk(signature.entries().data(), channels, signature.level(),
                        steps.size() / channels);
  walk.take(steps);
  walk.run();
}

void walk_run_back(const Feature& partner, std::span<const double> steps,
                   std::span<double> by_steps) {
  const std::size_t channels = partner.at_level(1).size();
  Walk<Job::differentiate> walk(partner.entries().data(), channels, partner.level(),
                                steps.size() / channels);
  walk.take(steps);
  walk.run();
  walk.gather(by_steps);
}

/// Prepends whole paths, run by run.
template <Job Task>
void walk_paths(double* words, std::size_t channels, int level, Batch paths) {
  const std::size_t longest = std::ranges::max(paths, {}, &std::span<const double>::size).size();
  const std::size_t run = channels * divide_up(longest / channels, divide_up(longest / channels + 1,
                                                                             longest_run(level)));
  for (std::size_t done = 0; done < longest; done += run) {
    cancellation_point();
    Walk<Task> walk(words, channels, level, std::min(run, longest - done) / channels);
    for (std::size_t lane = 0; lane < (Task == Job::prepend ? 1 : width); ++lane) {
      const std::span<const double> path = paths[std::min(lane, paths.size() - 1)];
      walk.take(path.first(path.size() - std::min(done, path.size())), lane);
    }
    walk.run();
  }
}

void walk_lanes(double* tensors, std::size_t channels, int level, Batch paths) {
  store(broadcast(1), tensors);
  if (level > 0) walk_paths<Job::prepend_in_lanes>(tensors, channels, level, paths);
}

void walk_batch(Batch paths, std::size_t channels, int level, std::span<double> rows) {
  const std::size_t words = rows.size() / paths.size();
  Buffer<double> scratch;
  for (std::size_t first = 0; first < paths.size(); first += width) {
    const Batch group = paths.subspan(first, std::min(width, paths.size() - first));
    double* const row = &rows[first * words];
    std::size_t entries = 0;
    std::size_t longest = 0;
    for (const std::span<const double> path : group) {
      entries += path.size();
      longest = std::max(longest, path.size());
    }
    if (words > tuning::most_words_in_lanes || 2 * entries <= longest * width) {
      for (std::size_t k = 0; k < group.size(); ++k) {
        walk_paths<Job::prepend>(row + k * words, channels, level, group.subspan(k, 1));
      }
      continue;
    }
    double* const tensors = scratch.reserve(words * width);
    std::fill_n(tensors, words * width, 0.0);
    walk_lanes(tensors, channels, level, group);
    for (std::size_t k = 0; k < group.size(); ++k) {
      for (std::size_t w = 1; w < words; ++w) row[k * words + w] = tensors[w * width + k];
    }
  }
}

}  // namespace freesig::chen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::chen {

HWY_EXPORT(walk_run);
HWY_EXPORT(walk_run_back);
HWY_EXPORT(walk_batch);
HWY_EXPORT(walk_lanes);

void set_to_runs_in_lanes(double* tensors, std::size_t channels, int level, Batch runs) {
  HWY_DYNAMIC_DISPATCH(walk_lanes)(tensors, channels, level, runs);
}

std::size_t longest_run(int level) {
  // The work space grows as the square of the level.
  return std::clamp<std::size_t>((1U << 16U) / (level * level + 1), 1, tuning::longest_run);
}

void set_to_signatures(Batch paths, std::size_t channels, int level, std::span<double> rows) {
  for (std::size_t k = 0; k < rows.size(); k += rows.size() / paths.size()) rows[k] = 1;
  if (level > 0) HWY_DYNAMIC_DISPATCH(walk_batch)(paths, channels, level, rows);
}

void set_to_run(Feature& signature, std::span<const double> steps) {
  signature.at_level(0)[0] = 1;
  if (signature.level() > 0) HWY_DYNAMIC_DISPATCH(walk_run)(signature, steps);
}

void differentiate_run(const Feature& partner, std::span<const double> steps,
                       std::span<double> by_steps) {
  if (partner.level() > 0) {
    HWY_DYNAMIC_DISPATCH(walk_run_back)(partner, steps, by_steps);
  } else {
    std::ranges::fill(by_steps, 0);
  }
}

}  // namespace freesig::chen
#endif
