#include "freesig/numerics/chen/tree.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "freesig/numerics/problem/problem.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::chen {
namespace {

using Entries = std::span<const double>;

Part whole_part(Entries steps, std::size_t channels, int level, bool keeps_parts) {
  const std::size_t count = steps.size() / channels;
  if (count <= longest_run(level)) {
    Part part{Feature(channels, level), count};
    set_to_run(part.signature, steps);
    return part;
  }
  cancellation_point();
  Part left = whole_part(steps.first(count / 2 * channels), channels, level, keeps_parts);
  Part right = whole_part(steps.subspan(count / 2 * channels), channels, level, keeps_parts);
  Part part{Feature(channels, level), count};
  set_to_joined(part.signature, left.signature, right.signature);
  if (keeps_parts) {
    part.halves.push_back(std::move(left));
    part.halves.push_back(std::move(right));
  }
  return part;
}

void descend(const Part& part, const Feature& partner, Entries steps, std::span<double> by_steps);

void descend_halves(const Part& left, const Part& right, const Feature& partner, Entries steps,
                    std::span<double> by_steps) {
  cancellation_point();
  const std::size_t channels = steps.size() / (left.steps + right.steps);
  Feature by_left(channels, std::min(partner.level(), left.signature.level()));
  Feature by_right(channels, std::min(partner.level(), right.signature.level()));
  differentiate_join(partner, left.signature, right.signature, by_left, by_right);
  const std::size_t middle = left.steps * channels;
  descend(left, by_left, steps.first(middle), by_steps.first(middle));
  descend(right, by_right, steps.subspan(middle), by_steps.subspan(middle));
}

/// A long part without halves is one of a whole signature, too large for them to have been kept.
void descend(const Part& part, const Feature& partner, Entries steps, std::span<double> by_steps) {
  const int level = partner.level();
  if (!part.halves.empty()) {
    return descend_halves(part.halves[0], part.halves[1], partner, steps, by_steps);
  }
  if (part.steps <= longest_run(level)) {
    return differentiate_run(partner, steps, by_steps);
  }
  const std::size_t channels = steps.size() / part.steps;
  const bool keeps_parts =
      part.steps / longest_run(level) * partner.entries().size() <= tuning::words_for_parts;
  const std::size_t middle = part.steps / 2 * channels;
  descend_halves(whole_part(steps.first(middle), channels, level, keeps_parts),
                 whole_part(steps.subspan(middle), channels, level, keeps_parts), partner, steps,
                 by_steps);
}

class Signer {
 public:
  Signer(const Steps& path, const Aim& aim)
      : path_(path),
        aim_(aim),
        channels_(static_cast<double>(path.channels())),
        depths_(depths_for(path.size())) {}

  /// Returns false if it gave up.
  bool sign(std::size_t first, std::size_t count, Part& part, Bounds& bounds) {
    const bool is_root = count == path_.size();
    const std::span<const double> lengths = path_.lengths().subspan(first, count);
    const double share = share_of(
        is_root ? 1 : static_cast<double>(count) / static_cast<double>(path_.size()), depths_);
    const LevelNorms& importance = is_root ? aim_.partners : aim_.importance;
    const auto level_for = [&](const LevelNorms& norms, const LevelNorms& slopes,
                               double allowance) {
      const int for_slopes =
          aim_.has_slopes ? slopes.level_for(importance, allowance / (is_root ? 1 : 2 * depths_))
                          : 0;
      return std::min(aim_.most_level,
                      std::max(norms.level_for(importance, share * allowance), for_slopes));
    };
    part.steps = count;
    if (count <= tuning::longest_run) {
      const double length = std::reduce(lengths.begin(), lengths.end());
      const LevelNorms line = LevelNorms::of_length(length);
      bounds.slopes = aim_.has_slopes ? line.lifted() : LevelNorms();
      const int level = level_for(line, bounds.slopes, aim_.tolerance);
      const double seconds = run_seconds(count, level);
      const auto is_worth_halving = [&] {
        const LevelNorms half = LevelNorms::of_length(length / 2);
        const int lower = level_for(half, half.lifted(), aim_.tolerance / 2);
        // A level that is merely the highest allowed leaves a loose bound.
        return lower == aim_.most_level ? count > tuning::longest_capped_run
                                        : seconds > run_seconds(count, lower) + join_seconds(lower);
      };
      if (count <= 1 || (level < aim_.most_level && seconds <= join_seconds(0)) ||
          !is_worth_halving()) {
        if (!spend(seconds, level)) return false;
        part.signature = Feature(path_.channels(), level);
        set_to_run(part.signature, path_.increments().entries().subspan(first * path_.channels(),
                                                                        count * path_.channels()));
        bounds.dropped = bounds.rounding = bounds.dropped_slopes = {};
        cut(part, bounds, line, run_roundings(count, level));
        return true;
      }
    }
    cancellation_point();
    Part left;
    Part right;
    Bounds a;
    Bounds b;
    if (!sign(first, count / 2, left, a) || !sign(first + count / 2, count - count / 2, right, b)) {
      return false;
    }
    const LevelNorms product = a.norms * b.norms;
    const LevelNorms b_true = b.norms + b.dropped;
    bounds.dropped = a.dropped * b_true + a.norms * b.dropped;
    bounds.rounding = a.rounding * b.norms + a.norms * b.rounding;
    if (aim_.has_slopes) {
      bounds.slopes = a.slopes * b_true;
      bounds.slopes.raise_to(b.slopes * (a.norms + a.dropped));
      bounds.dropped_slopes = b.norms * a.dropped_slopes + a.slopes * b.dropped;
      bounds.dropped_slopes.raise_to(a.norms * b.dropped_slopes + b.slopes * a.dropped);
    }
    const double inherited = is_root ? bounds.dropped.dot(aim_.partners) : 0;
    const int level = std::min(
        level_for(product, bounds.slopes, std::max(aim_.tolerance - inherited, aim_.tolerance / 2)),
        left.signature.level() + right.signature.level());
    if (!spend(join_seconds(level), level)) return false;
    part.signature = Feature(path_.channels(), level);
    set_to_joined(part.signature, left.signature, right.signature);
    cut(part, bounds, product, level + 1);
    if (aim_.keeps_parts) {
      part.halves.push_back(std::move(left));
      part.halves.push_back(std::move(right));
    }
    return true;
  }

  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  /// Accounts for a part whose terms are bounded by `terms`, and rounded so many times.
  void cut(const Part& part, Bounds& bounds, const LevelNorms& terms, double roundings) const {
    const int level = part.signature.level();
    bounds.norms = LevelNorms::of(part.signature);
    bounds.dropped += terms.above(level);
    bounds.rounding = (bounds.rounding + roundings * unit_roundoff * terms.above(0)).up_to(level);
    if (aim_.has_slopes) {
      // Above the level the whole derivative is dropped.
      bounds.dropped_slopes = bounds.dropped_slopes.up_to(level) + bounds.slopes.above(level);
    }
  }

  [[nodiscard]] double run_seconds(std::size_t count, int level) const {
    return tuning::run_seconds(static_cast<double>(count), word_count(path_.channels(), level),
                               channels_);
  }
  [[nodiscard]] double join_seconds(int level) const {
    return tuning::join_seconds(word_count(path_.channels(), level), level);
  }

  bool spend(double seconds, int level) {
    seconds_ += seconds;
    return seconds_ <= aim_.most_seconds && level < LevelNorms::count &&
           word_count(path_.channels(), level) <= tuning::most_words;
  }

  const Steps& path_;
  const Aim& aim_;
  double channels_;
  double depths_;
  double seconds_ = 0;
};

}  // namespace

LevelNorms Bounds::reach() const {
  LevelNorms largest = norms + (slopes.at[1] > 0 ? 1 : 0.5) * dropped + rounding;
  largest.raise_to(slopes);
  return largest;
}

double depths_for(std::size_t steps) {
  return std::log2(std::max(2.0, static_cast<double>(steps) / 8));
}

// The root takes what the parts leave. They may take 40%, and the long ones most, since they cost
// the most.
double share_of(double fraction, double depths) {
  return fraction == 1 ? 1 : fraction * (0.125 * std::sqrt(fraction) + 0.1 / depths);
}

int trim(Bounds& bounds, int level, const Aim& aim) {
  level = std::min(level, bounds.norms.level_for(aim.partners,
                                                 aim.tolerance - bounds.dropped.dot(aim.partners)));
  bounds.dropped += bounds.norms.above(level);
  bounds.norms = bounds.norms.up_to(level);
  return level;
}

std::optional<Signed> sign(const Steps& path, const Aim& aim) {
  Signer signer(path, aim);
  Signed result;
  if (!signer.sign(0, path.size(), result.whole, result.bounds) ||
      !std::isfinite(result.bounds.reach().dot(LevelNorms::of_length(1)))) {
    return std::nullopt;
  }
  result.seconds = signer.seconds();
  Feature& signature = result.whole.signature;
  if (!aim.has_slopes && aim.most_level == LevelNorms::count) {
    const int level = trim(result.bounds, signature.level(), aim);
    if (level < signature.level()) signature = signature.cut_at(level);
  }
  return result;
}

Matrix<double> differentiate(const Matrix<double>& steps, const Feature& partner) {
  return differentiate(steps, {{}, steps.rows()}, partner);
}

Matrix<double> differentiate(const Matrix<double>& steps, const Part& whole,
                             const Feature& partner) {
  Matrix<double> by_steps(steps.rows(), steps.columns());
  descend(whole, partner, steps.entries(), {by_steps.data(), steps.entries().size()});
  return by_steps;
}

}  // namespace freesig::chen
