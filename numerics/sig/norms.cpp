#include "freesig/numerics/sig/norms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "freesig/core/cancellation.hpp"

namespace freesig::sig {
namespace {

constexpr std::size_t levels = Profile::levels;
constexpr std::size_t most_exact_levels = 12;
// Shorter pieces count as this long, so that underflow is lost in the bound on rounding.
constexpr double shortest_piece = 0x1p-12;

/// Covers the rounding and the underflow of a few thousand operations on numbers that are not
/// negative.
double rounded_up(double value) { return value * (1 + 0x1p-40) + 0x1p-400; }

Profile exponential(double length) {
  Profile result;
  double term = 1;
  for (std::size_t m = 0; m < levels; ++m) {
    result.level[m] = m == 0 ? 1 : rounded_up(term);
    term *= length / static_cast<double>(m + 1);
  }
  result.tail = rounded_up(2 * term);
  return result;
}

/// Some consecutive pieces.
struct Run {
  std::size_t first = 0;
  std::size_t count = 0;
  double length = 0;
  Profile bound;
  /// The computed levels from 1 on, one after another.
  std::vector<double> signature;
};

/// Builds runs along a path, in either direction. Running it backwards changes no level's norm.
class Scanner {
 public:
  Scanner(const CutPath& path, std::size_t most_words, const ChordBound& chord)
      : path_(path), chord_(chord), channels_(path.steps->channels()) {
    for (std::size_t words = channels_; !chord && offsets_.size() <= most_exact_levels &&
                                        (words <= most_words || words == channels_);
         words *= channels_) {
      offsets_.push_back(offsets_.back() + words);
    }
    // Steps are within a few roundings of the true ones, and so is the sum of their squares.
    const double slack = 1 + static_cast<double>(channels_ + 64) * 0x1p-52;
    for (std::size_t k = 0; k < path.size(); ++k) {
      const auto [step, fraction] = path.pieces[k];
      const double whole = chord ? chord(step, step + 1) : path.steps->lengths()[step];
      lengths_.push_back(std::max(shortest_piece, whole * fraction * slack));
    }
  }

  [[nodiscard]] const std::vector<double>& lengths() const { return lengths_; }

  /// Calls visit(pieces, bound) for every prefix but the empty one. Each is an earlier prefix times
  /// a run of 2^k pieces, so that it is never more than 2 log n products away from the pieces.
  template <class Visit>
  void scan(bool backwards, const Visit& visit) const {
    std::vector<std::pair<Run, Run>> stack;  // a run, and the prefix that it ends
    for (std::size_t k = 0; k < lengths_.size(); ++k) {
      cancellation_point();
      Run run = piece(backwards ? lengths_.size() - 1 - k : k);
      for (; !stack.empty() && stack.back().first.count == run.count; stack.pop_back()) {
        run = joined(stack.back().first, run);
      }
      Run prefix = stack.empty() ? run : joined(stack.back().second, run);
      visit(k + 1, prefix.bound);
      stack.emplace_back(std::move(run), std::move(prefix));
    }
  }

 private:
  [[nodiscard]] std::size_t exact_levels() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t words(std::size_t m) const { return offsets_[m] - offsets_[m - 1]; }

  /// Adds the tensor product of level j of `a` and level m - j of `b` to level m of `sum`.
  void add_product(const double* a, const double* b, std::size_t j, std::size_t m, double factor,
                   double* sum) const {
    const double* right = b + offsets_[m - j - 1];
    const std::size_t width = words(m - j);
    double* out = sum + offsets_[m - 1];
    for (std::size_t i = 0; i < words(j); ++i, out += width) {
      const double left = a[offsets_[j - 1] + i] * factor;
      for (std::size_t k = 0; k < width; ++k) {
        out[k] += left * right[k];
      }
    }
  }

  [[nodiscard]] Run piece(std::size_t k) const {
    Run run{k, 1, lengths_[k], exponential(lengths_[k]), std::vector<double>(offsets_.back())};
    const auto [step, fraction] = path_.pieces[k];
    for (std::size_t c = 0; exact_levels() > 0 && c < channels_; ++c) {
      run.signature[c] = path_.steps->increments()(step, c) * fraction;
    }
    double* const words = run.signature.data();
    for (std::size_t m = 2; m <= exact_levels(); ++m) {
      add_product(words, words, 1, m, 1 / static_cast<double>(m), words);
    }
    return run;
  }

  [[nodiscard]] Run joined(const Run& a, const Run& b) const {
    Run run{std::min(a.first, b.first), a.count + b.count, rounded_up(a.length + b.length),
            a.bound * b.bound, a.signature};
    run.bound.level[0] = 1;
    std::ranges::transform(run.signature, b.signature, run.signature.begin(), std::plus<>());
    // A computed level errs by 4096 roundings, at most, of that of a straight line as long.
    double straight = 1;
    for (std::size_t m = 1; m <= exact_levels(); ++m) {
      for (std::size_t j = 1; j < m; ++j) {
        add_product(a.signature.data(), b.signature.data(), j, m, 1, run.signature.data());
      }
      straight *= run.length / static_cast<double>(m);
      const double* const level = &run.signature[offsets_[m - 1]];
      const double squares = std::transform_reduce(level, level + words(m), level, 0.0);
      const double slack = 1 + static_cast<double>(words(m)) * 0x1p-52;
      run.bound.level[m] =
          std::min(run.bound.level[m], rounded_up(std::sqrt(squares) * slack + 0x1p-41 * straight));
    }
    if (chord_) {
      run.bound.level[1] = std::min(run.bound.level[1], lifted_chord(run));
    }
    return run;
  }

  /// A run may start and end inside a step.
  [[nodiscard]] double lifted_chord(const Run& run) const {
    const std::size_t last = run.first + run.count - 1;
    const std::size_t from = path_.pieces[run.first].step;
    const std::size_t to = path_.pieces[last].step + 1;
    const bool starts_inside = run.first > 0 && path_.pieces[run.first - 1].step == from;
    const bool ends_inside = last + 1 < path_.size() && path_.pieces[last + 1].step + 1 == to;
    return rounded_up(chord_(from, to) + (starts_inside ? chord_(from, from + 1) : 0) +
                      (ends_inside ? chord_(to - 1, to) : 0));
  }

  const CutPath& path_;
  const ChordBound& chord_;
  std::size_t channels_;
  std::vector<std::size_t> offsets_{0};
  std::vector<double> lengths_;
};

void add_piece(LengthSums& sums, double length, double weight) {
  const double grown = weight * length * std::exp(length);
  sums = {rounded_up(sums.count + weight), rounded_up(sums.first + grown),
          rounded_up(sums.second + grown * (1 + length / 2))};
}

/// Unlike std::max, it keeps a NaN, which stands for a bound that overflowed.
void raise(double& bound, double other) {
  bound = other <= bound || std::isnan(bound) ? bound : other;
}

}  // namespace

double Profile::total() const { return rounded_up(std::reduce(level.begin(), level.end(), tail)); }

double Profile::norm() const { return rounded_up(std::sqrt(pairing(*this, *this))); }

void Profile::raise_to(const Profile& other) {
  for (std::size_t m = 0; m < levels; ++m) {
    raise(level[m], other.level[m]);
  }
  raise(tail, other.tail);
}

Profile operator*(const Profile& a, const Profile& b) {
  Profile product;
  double beyond = b.tail;  // what b has from the level on that takes level j of a into the tail
  for (std::size_t j = 0; j < levels; ++j) {
    const double left = a.level[j];
    for (std::size_t m = j; m < levels; ++m) {
      product.level[m] += left * b.level[m - j];
    }
    product.tail += left * beyond;
    beyond += b.level[levels - 1 - j];
  }
  product.tail = rounded_up(product.tail + a.tail * beyond);
  std::ranges::transform(product.level, product.level.begin(), rounded_up);
  return product;
}

double pairing(const Profile& a, const Profile& b) {
  return rounded_up(
      std::transform_reduce(a.level.begin(), a.level.end(), b.level.begin(), a.tail * b.tail));
}

CutPath cut_evenly(const Steps& steps, double limit) {
  CutPath path{&steps, {}, {}};
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const double count = pieces_in(steps.lengths()[step], limit);
    path.pieces.insert(path.pieces.end(), static_cast<std::size_t>(count), {step, 1 / count});
  }
  return path;
}

PathNorms path_norms(const CutPath& path, std::size_t most_words, const ChordBound& chord) {
  const Scanner scanner(path, most_words, chord);
  const std::size_t count = path.size();
  PathNorms norms;
  norms.whole.level[0] = 1;
  Profile prefixes = norms.whole;
  Profile suffixes = norms.whole;
  std::vector<double> before(count + 1, 1);
  std::vector<double> after(count + 1, 1);
  scanner.scan(false, [&](std::size_t pieces, const Profile& bound) {
    before[pieces] = bound.norm();
    raise(norms.prefix_norm, before[pieces]);
    raise(norms.prefix_total, bound.total());
    prefixes.raise_to(bound);
    if (pieces == count) {
      norms.whole = bound;
    }
  });
  scanner.scan(true, [&](std::size_t pieces, const Profile& bound) {
    after[count - pieces] = bound.norm();
    suffixes.raise_to(bound);
  });
  norms.ends = prefixes * suffixes;
  for (std::size_t k = 0; k < count; ++k) {
    const double length = scanner.lengths()[k];
    add_piece(norms.plain, length, 1);
    add_piece(norms.onward, length, after[k + 1]);
    add_piece(norms.weighted, length, before[k] * after[k + 1]);
    const Profile own = exponential(length);
    std::ranges::transform(norms.pieces.level, own.level, norms.pieces.level.begin(),
                           [](double sum, double term) { return rounded_up(sum + term); });
    norms.pieces.tail = rounded_up(norms.pieces.tail + own.tail);
  }
  return norms;
}

}  // namespace freesig::sig
