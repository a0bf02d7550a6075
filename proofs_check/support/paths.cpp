#include "freesig/proofs_check/support/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "freesig/core/ring.hpp"
#include "freesig/proofs_check/support/draws.hpp"

namespace freesig::proofs {
namespace {

Sample draw_sample(Draws& draw, std::size_t count, std::size_t channels, int divisor) {
  Sample sample{Increments(count, channels), 0};
  for (std::size_t k = 0; k < count; ++k) {
    const Rational length(draw.between(1, 6), 6 * divisor);
    const std::vector<Rational> direction = draw.unit_vector(channels);
    for (std::size_t c = 0; c < channels; ++c) {
      sample.x(k, c) = length * direction[c];
    }
    sample.length += length;
  }
  return sample;
}

}  // namespace

Increments steps(std::initializer_list<std::initializer_list<Rational>> rows) {
  Increments x(rows.size(), rows.begin()->size());
  Rational* next = x.data();
  for (const auto& row : rows) {
    next = std::copy(row.begin(), row.end(), next);
  }
  return x;
}

Increments example_path() {
  return steps({{Rational(1, 2), 0},
                {Rational(1, 3), Rational(1, 4)},
                {Rational(-1, 5), Rational(1, 2)},
                {Rational(1, 4), Rational(-1, 3)}});
}

Increments staircase(std::size_t channels, const Rational& size) {
  Increments x(channels, channels);
  for (std::size_t c = 0; c < channels; ++c) {
    x(c, c) = size;
  }
  return x;
}

Increments refined(const Increments& x, std::size_t parts) {
  Increments result(x.rows() * parts, x.columns());
  for (std::size_t k = 0; k < result.rows(); ++k) {
    for (std::size_t c = 0; c < x.columns(); ++c) {
      result(k, c) = x(k / parts, c) / parts;
    }
  }
  return result;
}

Increments section(const Increments& x, std::size_t begin, std::size_t end) {
  Increments result(end - begin, x.columns());
  std::copy_n(x.data() + begin * x.columns(), result.entries().size(), result.data());
  return result;
}

Increments there_and_back(const Increments& x, const Increments& y) {
  Increments result(x.rows() + y.rows(), x.columns());
  for (std::size_t k = 0; k < result.rows(); ++k) {
    for (std::size_t c = 0; c < x.columns(); ++c) {
      result(k, c) = k < x.rows() ? x(k, c) : -y(result.rows() - 1 - k, c);
    }
  }
  return result;
}

Matrix<Rational> gram_of(const Increments& x) {
  Matrix<Rational> gram(x.rows(), x.rows());
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < x.rows(); ++j) {
      add_dot(gram(i, j), x.row(i).data(), 1, x.row(j).data(), 1, x.columns());
    }
  }
  return gram;
}

Matrix<Ball> ball_gram_of(const Increments& x) {
  const Matrix<Rational> exact = gram_of(x);
  Matrix<Ball> gram(x.rows(), x.rows());
  std::transform(exact.entries().begin(), exact.entries().end(), gram.data(), from_rational<Ball>);
  return gram;
}

std::string describe(const Increments& x) {
  std::string text = "steps";
  for (std::size_t k = 0; k < x.rows(); ++k) {
    for (std::size_t c = 0; c < x.columns(); ++c) {
      text.append(c == 0 ? " (" : ",").append(x(k, c).to_string());
    }
    text += ')';
  }
  return text;
}

Sizes sizes_of(const Increments& x) {
  Sizes sizes;
  for (std::size_t k = 0; k < x.rows(); ++k) {
    const Rational square = gram_of(section(x, k, k + 1))(0, 0);
    const Ball length = sqrt(Ball(square));
    sizes.length += length;
    sizes.longest = max(sizes.longest, length);
    sizes.quadratic += square;
  }
  return sizes;
}

Increments shrunk_until_bound_bites(const Sample& path, std::size_t turn) {
  constexpr std::array inverse_lengths{8, 20, 100};
  Increments x = path.x;
  std::for_each_n(x.data(), x.entries().size(), [&](Rational& entry) {
    entry /= path.length * inverse_lengths.at(turn % inverse_lengths.size());
  });
  return x;
}

std::vector<std::pair<Sample, Sample>> Family::pairs() const {
  constexpr std::array divisors{1, 1, 3, 1, 50};
  Draws draw;
  std::vector<std::pair<Sample, Sample>> result;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t channels = max_channels - draw.below(max_channels);
    const int divisor = divisors.at(draw.below(divisors.size()));
    Sample first = draw_sample(draw, max_steps - i % max_steps, channels, divisor);
    const std::size_t second_steps = 1 + draw.below(max_steps);
    result.emplace_back(std::move(first), draw_sample(draw, second_steps, channels, divisor));
  }
  return result;
}

std::vector<Sample> Family::paths() const {
  std::vector<Sample> result;
  for (auto& pair : pairs()) {
    result.push_back(std::move(pair.first));
  }
  return result;
}

std::string Family::describe(const char* noun) const {
  return fmt::format("{} seeded rational {} (up to {} steps, dimension up to {})", count, noun,
                     max_steps, max_channels);
}

}  // namespace freesig::proofs
