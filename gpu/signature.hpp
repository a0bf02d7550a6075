#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "freesig/gpu/geometry.hpp"
#include "freesig/numerics/sig/cell.hpp"

// The signature kernel. A thread crosses a square block of cells with the edges of a few rows in
// its registers. The blocks of one anti-diagonal, in all the pairs of a batch, make one launch.
namespace freesig::gpu {

inline constexpr std::size_t signature_block = 32;

struct SignatureProblem {
  std::size_t first_row;
  std::size_t rows;
  std::size_t first_column;
  std::size_t columns;
  std::size_t bins;
  std::size_t first_bin;
};

/// Non-negative doubles are ordered as their bits are.
FREESIG_INLINE void raise_peak(double* peak, double magnitude) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<unsigned long long*>(peak),
            static_cast<unsigned long long>(__double_as_longlong(magnitude)));
#else
  *peak = std::max(*peak, magnitude);
#endif
}

/// Edges are stored with the pair varying fastest, so that neighbouring threads read neighbours.
struct SignatureBatch {
  GeometryView geometry;
  const device::SignaturePiece* pieces;
  const SignatureProblem* problems;
  std::size_t count;
  double* left_edges;
  double* lower_edges;
  double* kernels;
  double* peaks;
};

template <std::size_t Degree>
struct CrossBlocks {
  static constexpr std::size_t strip = Degree <= 6   ? 4
                                       : Degree <= 9 ? 2
                                                     : 1;  // as the registers allow
  using Edge = std::array<double, Degree + 1>;

  SignatureBatch batch;
  std::size_t wave;
  std::size_t first_band;

  FREESIG_INLINE void operator()(std::size_t index) const {
    const std::size_t pair = index % batch.count;
    const std::size_t band = first_band + index / batch.count;
    const SignatureProblem problem = batch.problems[pair];
    const std::size_t row_end = std::min((band + 1) * signature_block, problem.rows);
    const std::size_t column_begin = (wave - band) * signature_block;
    const std::size_t column_end = std::min(column_begin + signature_block, problem.columns);
    const auto stored = [&](double* edges, std::size_t line, std::size_t a)
                            FREESIG_INLINE_LAMBDA -> double& {
      return edges[(line * Degree + a) * batch.count + pair];
    };
    Edge inverse_factorial{1};
    FREESIG_UNROLL
    for (std::size_t k = 1; k <= Degree; ++k) {
      inverse_factorial[k] = inverse_factorial[k - 1] / static_cast<double>(k);
    }
    const auto bin = [&](const device::SignaturePiece& piece) FREESIG_INLINE_LAMBDA {
      return static_cast<std::size_t>(
          std::lround(piece.share * static_cast<double>(problem.bins - 1)));
    };
    const device::SignaturePiece* const x = batch.pieces + problem.first_row;
    const device::SignaturePiece* const y = batch.pieces + problem.first_column;
    double highest = 0;

    for (std::size_t row = band * signature_block; row < row_end && column_begin < column_end;
         row += strip) {
      std::array<Edge, strip> left{};
      std::array<device::Leg, strip> legs;
      FREESIG_UNROLL
      for (std::size_t r = 0; r < strip; ++r) {
        // Rows past the path's end have no length, and change nothing.
        legs[r] = row + r < row_end ? x[row + r].leg : device::Leg{x[row].leg.step, 0};
        FREESIG_UNROLL
        for (std::size_t a = 0; a < Degree; ++a) {
          left[r][a] = column_begin > 0 ? stored(batch.left_edges, row + r, a) : a == 0 ? 1 : 0;
        }
      }
      for (std::size_t column = column_begin; column < column_end; ++column) {
        Edge below{};
        FREESIG_UNROLL
        for (std::size_t b = 1; b <= Degree; ++b) {
          below[b] = row > 0 ? stored(batch.lower_edges, column, b - 1) : 0;
        }
        const std::array<double, strip> g = batch.geometry.products(legs, y[column].leg);
        FREESIG_UNROLL
        for (std::size_t r = 0; r < strip; ++r) {
          cross(g[r], left[r], below, inverse_factorial);
          const double prefix = std::abs(left[r][0]);
          highest = std::max(highest, prefix);
          if (problem.bins > 1 && row + r < row_end) {
            raise_peak(
                batch.peaks + problem.first_bin + bin(x[row + r]) * problem.bins + bin(y[column]),
                prefix);
          }
        }
        FREESIG_UNROLL
        for (std::size_t b = 1; b <= Degree; ++b) {
          stored(batch.lower_edges, column, b - 1) = below[b];
        }
        if (row + strip >= problem.rows) {
          double part = 0;
          sig::VectorAlgebra::dot(part, &below[Degree], -1, &inverse_factorial[Degree], -1, Degree);
          batch.kernels[pair] += part;
        }
      }
      FREESIG_UNROLL
      for (std::size_t r = 0; r < strip; ++r) {
        FREESIG_UNROLL
        for (std::size_t a = 0; a < Degree; ++a) {
          stored(batch.left_edges, row + r, a) = left[r][a];
        }
      }
    }
    if (problem.bins == 1) {
      raise_peak(batch.peaks + problem.first_bin, highest);
    }
  }

 private:
  FREESIG_INLINE static void cross(double g, Edge& left, Edge& below,
                                   const Edge& inverse_factorial) {
    std::array<Edge, 4> room{};
    sig::cross_cell<sig::VectorAlgebra, double>(
        g, Degree, Degree, left.data(), below.data(), inverse_factorial.data(),
        {room[0].data(), room[1].data(), room[2].data(), room[3].data()});
  }
};

template <std::size_t Degree, class Machine>
std::vector<double> solve_signatures(Machine& machine, const device::SignatureJob& job,
                                     const device::Progress& progress) {
  std::vector<device::SignaturePiece> pieces;
  std::vector<std::size_t> starts;
  for (const std::vector<device::SignaturePiece>& path : job.paths) {
    starts.push_back(pieces.size());
    pieces.insert(pieces.end(), path.begin(), path.end());
  }
  const auto blocks = [](std::size_t cells) {
    return (cells + signature_block - 1) / signature_block;
  };
  std::vector<SignatureProblem> problems;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> by_size;
  std::size_t all_bins = 0;
  for (const auto& [paths, bins] : job.pairs) {
    const SignatureProblem problem{starts[paths.first],
                                   job.paths[paths.first].size(),
                                   starts[paths.second],
                                   job.paths[paths.second].size(),
                                   bins,
                                   all_bins};
    by_size[{blocks(problem.rows), blocks(problem.columns)}].push_back(problems.size());
    problems.push_back(problem);
    all_bins += bins * bins;
  }
  const ResidentGeometry geometry(machine, job.geometry);
  const Array<device::SignaturePiece> resident_pieces(machine, pieces);
  batch_size(machine, 1, static_cast<double>(all_bins + 1) * sizeof(double), "the error estimates");
  const Array<double> peaks(machine, std::vector<double>(all_bins, 1));
  std::vector<double> result(problems.size() + all_bins);
  double done = 0;

  for (const auto& [size, members] : by_size) {
    const auto [bands, across] = size;
    constexpr std::size_t block_edge = signature_block * Degree;
    const std::size_t most =
        batch_size(machine, members.size(),
                   static_cast<double>(((bands + across) * block_edge + 1) * sizeof(double) +
                                       sizeof(SignatureProblem)),
                   "the edges of the signature kernel");
    const Array<double> left_edges(machine, most * bands * block_edge);
    const Array<double> lower_edges(machine, most * across * block_edge);
    for (std::size_t begin = 0; begin < members.size(); begin += most) {
      std::vector<SignatureProblem> chosen;
      for (std::size_t k = begin; k < std::min(begin + most, members.size()); ++k) {
        chosen.push_back(problems[members[k]]);
      }
      const Array<SignatureProblem> resident(machine, chosen);
      const Array<double> kernels(machine, std::vector<double>(chosen.size(), 1));
      const SignatureBatch batch{
          geometry.view(),   resident_pieces.data(), resident.data(), chosen.size(),
          left_edges.data(), lower_edges.data(),     kernels.data(),  peaks.data()};
      const std::size_t waves = bands * across == 0 ? 0 : bands + across - 1;
      for (std::size_t wave = 0; wave < waves; ++wave) {
        const std::size_t first_band = wave < across ? 0 : wave + 1 - across;
        machine.for_each((std::min(wave + 1, bands) - first_band) * chosen.size(),
                         CrossBlocks<Degree>{batch, wave, first_band});
        if (progress && wave % 8 == 0) {
          machine.wait();
          progress((done + static_cast<double>(chosen.size() * wave) / static_cast<double>(waves)) /
                   static_cast<double>(problems.size()));
        }
      }
      const std::vector<double> solved = kernels.first(machine, chosen.size());
      for (std::size_t k = 0; k < chosen.size(); ++k) {
        result[members[begin + k]] = solved[k];
      }
      done += static_cast<double>(chosen.size());
    }
  }
  machine.download(result.data() + problems.size(), peaks.data(), all_bins * sizeof(double));
  return result;
}

/// Solves at the first of these degrees that is high enough.
template <std::size_t Degree, std::size_t... Higher, class Machine>
std::vector<double> solve_from(Machine& machine, const device::SignatureJob& job,
                               const device::Progress& progress) {
  if (job.degree <= Degree) {
    return solve_signatures<Degree>(machine, job, progress);
  }
  if constexpr (sizeof...(Higher) > 0) {
    return solve_from<Higher...>(machine, job, progress);
  } else {
    throw LimitError("the GPU has no signature cell of so high a degree");
  }
}

template <class Machine>
std::vector<double> solve(Machine& machine, const device::SignatureJob& job,
                          const device::Progress& progress) {
  return solve_from<3, 4, 5, 6, 7, 9, 12, 16>(machine, job, progress);
}

}  // namespace freesig::gpu
