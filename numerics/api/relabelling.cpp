#include "freesig/numerics/api/relabelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/problem/problem.hpp"

namespace freesig {
namespace {

// Two statistics that agree to this share of the kernels that tell them apart are a tie.
constexpr double tie_share = 1e-8;

/// Compares the statistic for any choice of the smaller sample with the observed one.
class Relabeller {
 public:
  Relabeller(const Matrix<Estimate>& pool, std::span<const std::size_t> observed,
             Estimator estimator)
      : pool_(pool),
        weights_(observed.size(), pool.rows() - observed.size(), estimator),
        entries_(pool.rows(), pool.rows()),
        diagonal_(pool.rows()),
        was_chosen_(members(observed)) {
    // The weights sum to 0, so a typical kernel can be taken off, and the sums keep more digits.
    std::vector<double> some;
    for (std::size_t i = 1; i < pool.rows(); ++i) {
      some.push_back(pool(i, i - 1).value);
    }
    std::ranges::nth_element(some, some.begin() + std::ssize(some) / 2);
    centre_ = some[some.size() / 2];
    double errors = 0;
    const double summing = 4 * unit_roundoff * static_cast<double>(pool.rows());
    for (std::size_t i = 0; i < pool.rows(); ++i) {
      for (std::size_t j = 0; j < pool.rows(); ++j) {
        if (i != j || weights_.has_diagonal) {
          (i == j ? diagonal_[i] : entries_(i, j)) = centred(i, j);
          errors += scale * pool(i, j).error() + summing * std::abs(centred(i, j));
        }
      }
      cancellation_point();
      row_sums_.push_back(std::reduce(entries_.row(i).begin(), entries_.row(i).end()));
    }
    total_ = std::reduce(row_sums_.begin(), row_sums_.end());
    trace_ = std::reduce(diagonal_.begin(), diagonal_.end());
    band_ = 2 * (weights_.first - weights_.across) * errors;
    observed_ = statistic(observed);
  }

  [[nodiscard]] Tally compare(std::span<const std::size_t> chosen) const {
    const double lead = statistic(chosen) - observed_;
    return std::abs(lead) > band_ ? Tally{lead > 0 ? 1U : 0U} : compare_closely(members(chosen));
  }

 private:
  // Scaling by a power of two is exact, and keeps the sums from overflowing.
  static constexpr double scale = 0x1p-64;

  [[nodiscard]] double centred(std::size_t i, std::size_t j) const {
    return scale * pool_(i, j).value - scale * centre_;
  }
  [[nodiscard]] std::vector<bool> members(std::span<const std::size_t> chosen) const {
    std::vector<bool> result(pool_.rows());
    std::ranges::for_each(chosen, [&](std::size_t k) { result[k] = true; });
    return result;
  }

  /// In time square in the size of the chosen sample.
  [[nodiscard]] double statistic(std::span<const std::size_t> chosen) const {
    double within = 0;
    double touching = 0;
    double trace = 0;
    for (std::size_t a = 0; a < chosen.size(); ++a) {
      const std::span<const double> row = entries_.row(chosen[a]);
      within += 2 * std::transform_reduce(chosen.begin(), chosen.begin() + std::ptrdiff_t(a), 0.0,
                                          std::plus<>(), [&](std::size_t j) { return row[j]; });
      touching += row_sums_[chosen[a]];
      trace += diagonal_[chosen[a]];
    }
    const double across = touching - within;
    const double rest = (total_ - within - 2 * across) + (trace_ - trace);
    return (within + trace) * weights_.first + rest * weights_.second +
           2 * across * weights_.across;
  }

  /// A kernel that both statistics weigh alike drops out, with its error, however large it is.
  [[nodiscard]] Tally compare_closely(const std::vector<bool>& is_chosen) const {
    double lead = 0;
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < pool_.rows(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double change = (weights_(is_chosen[i], is_chosen[j], i == j) -
                               weights_(was_chosen_[i], was_chosen_[j], i == j)) *
                              (i == j ? 1 : 2);
        lead += change * centred(i, j);
        size += std::abs(change * centred(i, j));
        error += std::abs(change) * scale * pool_(i, j).error();
      }
    }
    error += 4 * unit_roundoff * static_cast<double>(pool_.rows()) * size;
    return {lead >= -error ? 1U : 0U, std::abs(lead) <= error && error > tie_share * size};
  }

  const Matrix<Estimate>& pool_;
  MmdWeights weights_;
  Matrix<double> entries_;
  std::vector<double> diagonal_;
  std::vector<bool> was_chosen_;
  std::vector<double> row_sums_;
  double centre_ = 0;
  double total_ = 0;
  double trace_ = 0;
  double band_ = 0;
  double observed_ = 0;
};

}  // namespace

MmdWeights::MmdWeights(std::size_t first_size, std::size_t second_size, Estimator estimator)
    : across(-1 / static_cast<double>(first_size * second_size)),
      has_diagonal(estimator == Estimator::biased) {
  const auto within = [&](std::size_t size) {
    return 1 / static_cast<double>(size * (has_diagonal ? size : size - 1));
  };
  first = within(first_size);
  second = within(second_size);
}

void require_blocks(const Permutations& permutations, std::size_t first_size,
                    std::size_t second_size) {
  const std::size_t most = std::min(first_size, second_size);
  if (permutations.block < 1 || permutations.block > most) {
    throw InputError(
        fmt::format("the block must hold from 1 to {} paths, which is the smaller sample, not {}",
                    most, permutations.block));
  }
}

// Each batch has its own stream, and std::mt19937_64 is fully specified, so the tally is the same
// everywhere.
Tally tally_relabellings(const Matrix<Estimate>& pool, std::size_t first_size, Estimator estimator,
                         const Permutations& permutations, const Control& control) {
  // The statistic is symmetric in the samples, so the smaller one is drawn.
  const std::size_t size = pool.rows();
  std::vector<std::size_t> smaller(std::min(first_size, size - first_size));
  std::iota(smaller.begin(), smaller.end(), smaller.size() == first_size ? 0 : first_size);
  const Relabeller relabeller(pool, smaller, estimator);

  const std::size_t block = permutations.block;
  const std::size_t drawn = smaller.size() / block;
  std::vector<std::size_t> starts;
  for (const auto& [begin, end] :
       {std::pair<std::size_t, std::size_t>(0, first_size), {first_size, size}}) {
    for (std::size_t start = begin; start + block <= end; start += block) {
      starts.push_back(start);
    }
  }

  static constexpr std::size_t batch = 16;
  std::atomic<std::size_t> reached = 0;
  std::atomic<bool> is_in_doubt = false;
  parallel_for((permutations.count + batch - 1) / batch, control, [&](std::size_t index, unsigned) {
    std::seed_seq seeds{permutations.seed, permutations.seed >> 32U, std::uint64_t{index}};
    std::mt19937_64 engine(seeds);
    std::vector<std::size_t> order = starts;
    std::vector<std::size_t> chosen = smaller;
    for (std::size_t k = index * batch; k < std::min(permutations.count, (index + 1) * batch);
         ++k) {
      for (std::size_t i = 0; i < drawn; ++i) {
        std::swap(order[i], order[i + engine() % (order.size() - i)]);
        std::iota(&chosen[i * block], &chosen[i * block] + block, order[i]);
      }
      cancellation_point();
      const Tally one = relabeller.compare(chosen);
      reached += one.reached;
      if (one.is_in_doubt) {
        is_in_doubt = true;
      }
    }
  });
  return {reached, is_in_doubt};
}

}  // namespace freesig
