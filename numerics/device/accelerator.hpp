#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "freesig/core/inline.hpp"
#include "freesig/numerics/ensemble.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/sd/cell.hpp"

// The work that can leave the CPU. Planning and error estimates stay behind, so a job is plain
// data: it needs no multiple-precision library, and can be saved and run elsewhere.
namespace freesig::device {

/// The steps of all the paths in a job, one a row.
struct Geometry {
  std::size_t channels = 0;
  std::vector<double> increments;
  /// Under RBF, where each step starts, as the sum of two doubles. Otherwise empty.
  std::vector<double> start_high;
  std::vector<double> start_low;
};

/// A multiple of a step, in feature space. A negative scale runs it backwards.
struct Leg {
  std::size_t step = 0;
  double scale = 0;
};

struct PairIndex {
  std::size_t first;
  std::size_t second;
};

/// Gives the scheme's value on each path, then the whole table of the first if asked, by rows.
struct SchemeJob {
  Geometry geometry;
  Scheme scheme = Scheme::explicit_left;
  /// The paper's order, one thread a cell, in place of tiles. It is the baseline for benchmarks.
  bool wavefront = false;
  bool table = false;
  std::vector<std::vector<Leg>> paths;
};

struct Coefficients {
  std::array<double, sd::max_double_states> values{};
  std::size_t count = 0;

  [[nodiscard]] FREESIG_INLINE std::size_t size() const { return count; }
  [[nodiscard]] FREESIG_INLINE bool empty() const { return count == 0; }
  FREESIG_INLINE const double& operator[](std::size_t k) const { return values[k]; }
};

/// An sd::Vertex that can be copied as bytes. Its leg is a unit vector.
struct FlatVertex {
  Leg leg;
  double constant = 1;
  Coefficients weights;
  Coefficients feedback;
};

/// Gives the Schwinger-Dyson kernel of each pair's first chain followed by its second.
struct DiagramJob {
  Geometry geometry;
  std::vector<std::vector<FlatVertex>> chains;
  std::vector<PairIndex> pairs;
};

struct SignaturePiece {
  Leg leg;
  /// The share of the path's length up to this piece's end.
  double share;
};

struct SignaturePair {
  PairIndex paths;
  std::size_t bins;
};

/// Gives each pair's signature kernel, cut at `degree` or higher. Then follows, for each pair, a
/// square grid of the largest kernels of prefixes, in bins of equal length.
struct SignatureJob {
  Geometry geometry;
  std::size_t degree = 0;
  std::vector<std::vector<SignaturePiece>> paths;
  std::vector<SignaturePair> pairs;
};

/// Gives (1/N) tr(Z_y^* Z_x) for each draw, as its real and imaginary parts, and then the flops
/// of all the products.
struct DevelopmentJob {
  Geometry geometry;
  /// The steps of x come first, and the rest are those of y.
  std::size_t x_steps = 0;
  MatrixEnsemble ensemble;
  std::size_t samples = 0;
  std::uint64_t seed = 0;
};

/// Multiplies two square matrices a few times, for benchmarks to compare with. Entry k of each is
/// k % 3. Gives the product's first entry.
struct YardstickJob {
  std::size_t side = 0;
  std::size_t repeats = 0;
};

using Job = std::variant<SchemeJob, DiagramJob, SignatureJob, DevelopmentJob, YardstickJob>;

/// Takes the fraction done, and may throw to cancel.
using Progress = std::function<void(double)>;

}  // namespace freesig::device

namespace freesig {

/// A processor other than the CPU. Several threads may share one; their jobs take turns.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// Throws LimitError if the device fails or is too small. It never falls back to the CPU.
  virtual std::vector<double> run(const device::Job& job, const device::Progress& progress) = 0;
};

}  // namespace freesig
