// The signature of a run of steps, from the last one back. Prepending exp(v) is Horner's rule:
//
//     h_j(c u) = S(c u) + v_c h_{j+1}(u) / (j + 1),      h_j(empty word) = 1,
//
// and h_0 is the new S. A word needs only its own suffix, so the tree of words is walked once, and
// each node hands its h for all the steps to its children. No tensor is read or written at each
// step. The lanes of a vector hold neighbouring suffixes, and so neighbouring coefficients.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/chen/algebra.hpp"
#include "freesig/numerics/runtime/buffer.hpp"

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

/// One walk over the words. It reads a partner and differentiates, or else writes the signature.
template <bool Adjoint>
class Walk {
 public:
  using Words = std::conditional_t<Adjoint, const double, double>;

  Walk(Words* words, std::size_t channels, std::size_t top, std::span<const double> steps)
      : words_(words),
        channels_(channels),
        top_(top),
        steps_(steps.size() / channels),
        seeds_(Seeds::of(channels, top)) {
    thread_local Buffer<double> scratch;
    const std::size_t tables = (steps.size() + top + 2 * width) / width * width;
    const std::size_t streams =
        steps_ * width * (top + std::min(siblings, channels) * top * (top - 1) / 2);
    inverses_ =
        scratch.reserve(tables + streams + (Adjoint ? streams + 2 * steps.size() * width : 0));
    for (std::size_t j = 0; j < top; ++j) inverses_[j] = 1 / static_cast<double>(j + 1);
    reversed_ = inverses_ + top;
    for (std::size_t t = 0; t < steps_; ++t) {
      for (std::size_t c = 0; c < channels; ++c) {
        reversed_[t * channels + c] = steps[(steps_ - 1 - t) * channels + c];
      }
    }
    std::fill_n(reversed_ + steps.size(), width, 0.0);
    root_ = inverses_ + tables;
    std::fill_n(root_, steps_ * top * width, 1.0);
    if constexpr (Adjoint) {
      to_adjoint_ = streams;
      slopes_ = root_ + 2 * streams;
      std::fill_n(slopes_, steps.size() * (width + 1), 0.0);
    }
  }

  void run() {
    for (first_ = 0; first_ < seeds_.count; first_ += width) {
      active_ = std::min(width, seeds_.count - first_);
      follow_seeds({0, 1, top_, root_, root_ + size(top_)});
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

  /// Fills the streams of some children, given their letters' entries of each step.
  template <std::size_t Count, class Letter>
  HWY_INLINE void expand(const Node& node, const Letter& letter, Vector (&sums)[Count]) const {
    const std::size_t depth = node.depth;
    const std::size_t stride = size(depth - 1);
    const double* const inverses = inverses_;
    const double* in = node.stream;
    double* out = node.spare;
    for (Vector& sum : sums) sum = hn::Zero(Tag());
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
    const std::int64_t* const letters = &seeds_.letters[first_ * seeds_.level + level * width];
    const std::size_t skipped = channels_ > width ? first_ : 0;
    const auto letter = [lanes = hn::SetTableIndices(Tag(), letters), entries = reversed_ + skipped,
                         channels = channels_](std::size_t t, std::size_t /*c*/) {
      return hn::TableLookupLanes(load(entries + t * channels), lanes);
    };
    Node child{node.child(0), node.power * channels_, node.depth - 1, node.spare,
               node.spare + size(node.depth - 1)};
    const std::size_t owned = child.power > first_ ? std::min(width, child.power - first_) : 0;
    Words* const place = words_ + (owned > 0 ? child.index + first_ : 0);
    Vector sum[1];
    expand(node, letter, sum);
    if (level + 1 < seeds_.level) {
      follow_seeds(child);
    } else if (child.depth > 0) {
      child.index += first_;
      visit(child);
    }
    if constexpr (Adjoint) {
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
    if (node.depth >= 4 || channels_ > 16) cancellation_point();
    if constexpr (!Adjoint) {
      if (node.depth == 2 && finish<8>(node)) return;
      if (node.depth == 1) return visit_children<2 * siblings>(node, 0);
    }
    visit_children<siblings>(node, 0);
  }

  template <std::size_t Count>
  void visit_children(const Node& node, std::size_t from) {
    for (; from + Count <= channels_; from += Count) {
      const auto letter = [entries = reversed_ + from, channels = channels_](std::size_t t,
                                                                             std::size_t c) {
        return broadcast(entries[t * channels + c]);
      };
      Vector sums[Count];
      if (!Adjoint || node.depth > 1) expand(node, letter, sums);
      if constexpr (!Adjoint) {
        for (std::size_t c = 0; c < Count; ++c) {
          store_some(sums[c], words_ + node.child(from + c), active_);
        }
      }
      for (std::size_t c = 0; node.depth > 1 && c < Count; ++c) {
        const std::size_t stride = size(node.depth - 1);
        visit({node.child(from + c), node.power * channels_, node.depth - 1,
               node.spare + c * stride, node.spare + Count * stride});
      }
      if constexpr (Adjoint) {
        for (std::size_t c = 0; c < Count; ++c) {
          sums[c] = load_some(words_ + node.child(from + c), active_);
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

  /// Does the last two levels in registers, if there are at most so many channels.
  template <std::size_t Channels>
  bool finish(const Node& node) const {
    if constexpr (Channels > 1) {
      if (channels_ != Channels) return finish<Channels - 1>(node);
      constexpr std::size_t spare_registers = width == 8 ? 24 : 12;
      finish_children<Channels, std::min(Channels, spare_registers / (Channels + 1))>(node, 0);
    }
    return Channels > 1;
  }

  template <std::size_t Channels, std::size_t Count>
  void finish_children(const Node& node, std::size_t from) const {
    for (; from + Count <= Channels; from += Count) {
      Vector sums[Count * (Channels + 1)];
#pragma GCC unroll 32
      for (Vector& sum : sums) sum = hn::Zero(Tag());
      const double* v = reversed_;
      for (const double* in = node.stream, *end = in + size(2); in < end;
           in += 2 * width, v += Channels) {
        const Vector halved = hn::Mul(load(in + width), broadcast(0.5));
#pragma GCC unroll 8
        for (std::size_t c = 0; c < Count; ++c) {
          const Vector h = hn::MulAdd(halved, broadcast(v[from + c]), sums[c]);
          sums[c] = hn::MulAdd(load(in), broadcast(v[from + c]), sums[c]);
#pragma GCC unroll 8
          for (std::size_t b = 0; b < Channels; ++b) {
            sums[Count * (b + 1) + c] = hn::MulAdd(h, broadcast(v[b]), sums[Count * (b + 1) + c]);
          }
        }
      }
      double* const words = words_ + node.child(from);
      const std::size_t power = node.power;
      const std::size_t active = active_;
#pragma GCC unroll 32
      for (std::size_t n = 0; n < Count * (Channels + 1); ++n) {
        store_some(sums[n], words + power * (n % Count + Channels * (n / Count)), active);
      }
    }
    if constexpr (Channels % Count > 0) finish_children<Channels, 1>(node, from);
  }

  Words* words_;
  std::size_t channels_;
  std::size_t top_;
  std::size_t steps_;
  const Seeds& seeds_;
  std::size_t first_ = 0;   ///< Of the seeds that are in the lanes.
  std::size_t active_ = 0;  ///< Their number.
  double* inverses_;
  double* reversed_;
  double* root_;
  /// From any place in a stream to its adjoint.
  std::size_t to_adjoint_ = 0;
  /// For each entry of the reversed steps a vector to be summed, and after those a number for each.
  double* slopes_ = nullptr;
};

void walk_run(Feature& signature, std::span<const double> steps) {
  Walk<false>(signature.entries().data(), signature.at_level(1).size(), signature.level(), steps)
      .run();
}

void walk_run_back(const Feature& partner, std::span<const double> steps,
                   std::span<double> by_steps) {
  Walk<true> walk(partner.entries().data(), partner.at_level(1).size(), partner.level(), steps);
  walk.run();
  walk.gather(by_steps);
}

}  // namespace freesig::chen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::chen {

HWY_EXPORT(walk_run);
HWY_EXPORT(walk_run_back);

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
