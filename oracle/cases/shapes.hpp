#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string_view>
#include <vector>

#include "freesig/oracle/request.hpp"

// Paths for the cases. Frozen vectors are rebuilt from these at run time, so each coordinate comes
// from integers by operations that round the same way on every machine, fused or not.
namespace freesig::oracle {

/// FNV-1a, which unlike std::hash is the same everywhere.
[[nodiscard]] std::uint64_t stable_hash(std::string_view text);

[[nodiscard]] Points polyline(std::initializer_list<std::initializer_list<double>> points);
/// A path of any size, from a formula.
[[nodiscard]] Points tabulated(
    std::size_t points, std::size_t channels,
    const std::function<double(std::size_t point, std::size_t channel)>& coordinate);
[[nodiscard]] Points mapped(const Points& path, const std::function<double(double)>& change);
[[nodiscard]] Points scaled(const Points& path, double factor);
[[nodiscard]] Points shifted(const Points& path, double offset);
/// Moved so that its first point is the origin.
[[nodiscard]] Points from_origin(const Points& path);
/// Points [begin, end).
[[nodiscard]] Points slice(const Points& path, std::size_t begin, std::size_t end);
[[nodiscard]] Points backwards(const Points& path);
/// The points of `first`, then those of `second`, unmoved.
[[nodiscard]] Points stacked(const Points& first, const Points& second);
/// `first`, then the steps of `second`.
[[nodiscard]] Points continued(const Points& first, const Points& second);
/// Each point `times` times in a row.
[[nodiscard]] Points stuttered(const Points& path, std::size_t times);
/// The first `channels` channels, with new ones constant at `fill`.
[[nodiscard]] Points with_channels(const Points& path, std::size_t channels, double fill = 0);
/// The same curve through `points` points, at least as many as it had. On a lattice path the new
/// points lie exactly on the old steps, so the reference costs no more than before.
[[nodiscard]] Points cut_to(const Points& path, std::size_t points);
/// Each step cut into equal pieces.
[[nodiscard]] Points refined(const Points& path, std::size_t pieces);

/// The sum over the steps of length^power, and the longest step.
[[nodiscard]] double variation(const Points& path, double power = 1);
[[nodiscard]] double longest_step(const Points& path);

/// Each step of every path cut into equal pieces.
[[nodiscard]] Request refined(Request request, std::size_t pieces);
/// The length of each step after the request's transforms, of the path on a side whose steps
/// have the largest sum of squares.
[[nodiscard]] std::vector<double> step_lengths(const std::vector<Points>& side,
                                               const KernelSpec& spec);
[[nodiscard]] double power_sum(const std::vector<double>& lengths, double power);

class Shapes {
 public:
  explicit Shapes(std::uint64_t seed) : engine_(seed) {}

  /// Uniform on low..high, both included.
  std::size_t between(std::size_t low, std::size_t high);
  /// A random walk from a point near the origin, with quadratic variation near size^2. Its
  /// coordinates use all the digits of a double.
  Points walk(std::size_t points, std::size_t channels, double size = 1);
  /// As `walk`, on multiples of 2^-12.
  Points lattice_walk(std::size_t points, std::size_t channels, double size = 1);
  /// As `cut_to`, with most points spent on small out-and-back spikes in all directions. Both
  /// kernels ignore those, but only if every point is used.
  Points spiked(const Points& path, std::size_t points);

 private:
  double centred(std::size_t reach);

  std::mt19937_64 engine_;
};

}  // namespace freesig::oracle
