#include "freesig/numerics/sig/tile.hpp"

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "freesig/numerics/sig/cell.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sig/tile_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::sig::HWY_NAMESPACE {

// The compiler's own vectors, since the generic cell cannot call into Highway's targets.
constexpr std::size_t width = HWY_MIN(HWY_MAX_BYTES / sizeof(double), lane_count);
using Vector [[gnu::vector_size(width * sizeof(double))]] = double;

template <std::size_t Count>
HWY_INLINE void load(Vector* to, const Lanes* from, std::size_t lane) {
#pragma GCC unroll 31
  for (std::size_t k = 0; k < Count; ++k) {
    std::memcpy(to + k, from[k].data() + lane, sizeof(Vector));
  }
}

template <std::size_t Count>
HWY_INLINE void store(const Vector* from, Lanes* to, std::size_t lane) {
#pragma GCC unroll 31
  for (std::size_t k = 0; k < Count; ++k) {
    std::memcpy(to[k].data() + lane, from + k, sizeof(Vector));
  }
}

template <std::size_t Degree>
struct Registers {
  using Edge = std::array<Vector, Degree + 1>;
  Edge left, below, power, scaled_power, from_below, from_left;

  HWY_INLINE CellScratch<Vector> scratch() {
    return {power.data(), scaled_power.data(), from_below.data(), from_left.data()};
  }
};

void up(Lanes* values, std::size_t count, const double* incoming) {
  for (std::size_t k = 0; k < count; ++k) {
    auto& all = values[k].values;
    const Lanes::Vector entering{incoming != nullptr ? incoming[k] : 0};
    all = __builtin_shufflevector(all, entering, 8, 0, 1, 2, 3, 4, 5, 6);
  }
}

void down(Lanes* values, std::size_t count, const double* incoming) {
  for (std::size_t k = 0; k < count; ++k) {
    auto& all = values[k].values;
    const Lanes::Vector entering{incoming != nullptr ? incoming[k] : 0};
    all = __builtin_shufflevector(all, entering, 1, 2, 3, 4, 5, 6, 7, 8);
  }
}

template <std::size_t Rows>
HWY_INLINE void multiply_rows(const Lanes* x, const Lanes* y, std::size_t channels, Lanes* products,
                              std::size_t lane) {
  std::array<Vector, Rows * tile_columns> sums{};
  for (std::size_t c = 0; c < channels; ++c) {
#pragma GCC unroll 16
    for (std::size_t n = 0; n < sums.size(); ++n) {
      Vector from_x;
      Vector from_y;
      load<1>(&from_x, x + n % Rows * channels + c, lane);
      load<1>(&from_y, y + n / Rows * channels + c, lane);
      sums[n % Rows * tile_columns + n / Rows] += from_x * from_y;
    }
  }
  store<sums.size()>(sums.data(), products, lane);
}

void multiply(const Lanes* x, std::size_t rows, const Lanes* y, std::size_t channels,
              TileCells& products) {
  constexpr std::size_t at_once = width == lane_count ? 2 : 1;  // as the registers allow
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    std::size_t i = 0;
    for (; i + at_once <= rows; i += at_once) {
      multiply_rows<at_once>(x + i * channels, y, channels, &products[i * tile_columns], lane);
    }
    if (i < rows) {
      multiply_rows<1>(x + i * channels, y, channels, &products[i * tile_columns], lane);
    }
  }
}

void pull_back(const Lanes* x, std::size_t rows, const Lanes* y, std::size_t channels,
               const TileCells& by_products, Lanes* by_x, Lanes* by_y) {
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    for (std::size_t c = 0; c < channels; ++c) {
      std::array<Vector, tile_columns> from_y;
      std::array<Vector, tile_columns> column_sums;
#pragma GCC unroll 8
      for (std::size_t j = 0; j < tile_columns; ++j) {
        load<1>(&from_y[j], y + j * channels + c, lane);
        load<1>(&column_sums[j], by_y + j * channels + c, lane);
      }
      for (std::size_t i = 0; i < rows; ++i) {
        std::array<Vector, tile_columns> weights;
        Vector from_x;
        Vector row_sum;
        load<tile_columns>(weights.data(), &by_products[i * tile_columns], lane);
        load<1>(&from_x, x + i * channels + c, lane);
        load<1>(&row_sum, by_x + i * channels + c, lane);
#pragma GCC unroll 8
        for (std::size_t j = 0; j < tile_columns; ++j) {
          row_sum += weights[j] * from_y[j];
          column_sums[j] += weights[j] * from_x;
        }
        store<1>(&row_sum, by_x + i * channels + c, lane);
      }
#pragma GCC unroll 8
      for (std::size_t j = 0; j < tile_columns; ++j) {
        store<1>(&column_sums[j], by_y + j * channels + c, lane);
      }
    }
  }
}

/// The plain sweep's record: the kernels at the corners, and the largest of them.
struct Corners {
  TileCells& cells;
  Lanes& highest;
};

template <std::size_t Degree, class Record>
HWY_NOINLINE void cross_at(const TileEdges edges, const TileCells& cells, const Record record) {
  constexpr bool taped = std::is_pointer_v<Record>;
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    Vector top{};
    if constexpr (!taped) {
      load<1>(&top, &record.highest, lane);
    }
    for (std::size_t i = 0; i < edges.rows; ++i) {
      Registers<Degree> cell;
      load<Degree>(cell.left.data(), edges.left + i * Degree, lane);
      cell.left[Degree] = Vector{};  // Never stored, so the compiler drops the work on it.
      for (std::size_t j = 0; j < edges.columns; ++j) {
        const std::size_t at = i * tile_columns + j;
        Vector g;
        load<1>(&g, &cells[at], lane);
        load<Degree>(&cell.below[1], edges.below + j * Degree, lane);
        if constexpr (taped) {
          auto* const slopes = reinterpret_cast<Vector*>(&record[at * (2 * Degree - 1)][lane]);
          cross_cell<VectorAlgebra>(
              g, Degree, Degree, cell.left.data(), cell.below.data(), inverse_factorials.data(),
              cell.scratch(), Slopes<Vector>{Degree, cell.scratch(), slopes, lane_count / width});
        } else {
          cross_cell<VectorAlgebra>(g, Degree, Degree, cell.left.data(), cell.below.data(),
                                    inverse_factorials.data(), cell.scratch());
          store<1>(cell.left.data(), &record.cells[at], lane);
          top = top > cell.left[0] ? top : cell.left[0];
        }
        store<Degree>(&cell.below[1], edges.below + j * Degree, lane);
      }
      store<Degree>(cell.left.data(), edges.left + i * Degree, lane);
    }
    if constexpr (!taped) {
      store<1>(&top, &record.highest, lane);
    }
  }
}

template <std::size_t Degree>
HWY_NOINLINE void cross_back_at(const TileEdges edges, TileCells& cells, const Lanes* tape) {
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    for (std::size_t i = edges.rows; i-- > 0;) {
      Registers<Degree> cell;
      load<Degree>(cell.left.data(), edges.left + i * Degree, lane);
      for (std::size_t j = edges.columns; j-- > 0;) {
        const std::size_t at = i * tile_columns + j;
        std::array<Vector, 2 * Degree - 1> slopes;
        Vector g;
        Vector by_g;
        load<1>(&g, &cells[at], lane);
        load<slopes.size()>(slopes.data(), tape + at * slopes.size(), lane);
        load<Degree>(&cell.below[1], edges.below + j * Degree, lane);
        cross_back_recorded<VectorAlgebra>(g, Degree, slopes.data(), inverse_factorials.data(),
                                           cell.scratch(), cell.left.data(), cell.below.data(),
                                           by_g);
        store<Degree>(&cell.below[1], edges.below + j * Degree, lane);
        store<1>(&by_g, &cells[at], lane);
      }
      store<Degree>(cell.left.data(), edges.left + i * Degree, lane);
    }
  }
}

/// Calls `body` with the degree as a compile-time constant.
template <std::size_t Index = 0, class Body>
HWY_INLINE void with_degree(std::size_t degree, const Body& body) {
  if (degree == degrees[Index]) {
    body(std::integral_constant<std::size_t, degrees[Index]>());
  } else if constexpr (Index + 1 < degrees.size()) {
    with_degree<Index + 1>(degree, body);
  }
}

void cross(const TileEdges& edges, TileCells& cells, Lanes& highest) {
  with_degree(edges.degree, [&](auto p) { cross_at<p>(edges, cells, Corners{cells, highest}); });
}

void record(const TileEdges& edges, const TileCells& cells, Lanes* tape) {
  with_degree(edges.degree, [&](auto p) { cross_at<p>(edges, cells, tape); });
}

void cross_back(const TileEdges& edges, TileCells& cells, const Lanes* tape) {
  with_degree(edges.degree, [&](auto p) { cross_back_at<p>(edges, cells, tape); });
}

}  // namespace freesig::sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::sig {

HWY_EXPORT(up);
HWY_EXPORT(down);
HWY_EXPORT(multiply);
HWY_EXPORT(pull_back);
HWY_EXPORT(cross);
HWY_EXPORT(record);
HWY_EXPORT(cross_back);

void pass_up(Lanes* values, std::size_t count, const double* incoming) {
  HWY_DYNAMIC_DISPATCH(up)(values, count, incoming);
}

void pass_down(Lanes* values, std::size_t count, const double* incoming) {
  HWY_DYNAMIC_DISPATCH(down)(values, count, incoming);
}

void multiply_tile(const Lanes* x, std::size_t rows, const Lanes* y, std::size_t channels,
                   TileCells& products) {
  HWY_DYNAMIC_DISPATCH(multiply)(x, rows, y, channels, products);
}

void pull_back_tile(const Lanes* x, std::size_t rows, const Lanes* y, std::size_t channels,
                    const TileCells& by_products, Lanes* by_x, Lanes* by_y) {
  HWY_DYNAMIC_DISPATCH(pull_back)(x, rows, y, channels, by_products, by_x, by_y);
}

void cross_tile(const TileEdges& edges, TileCells& cells, Lanes& highest) {
  HWY_DYNAMIC_DISPATCH(cross)(edges, cells, highest);
}

void record_tile(const TileEdges& edges, const TileCells& cells, Lanes* tape) {
  HWY_DYNAMIC_DISPATCH(record)(edges, cells, tape);
}

void cross_tile_back(const TileEdges& edges, TileCells& cells, const Lanes* tape) {
  HWY_DYNAMIC_DISPATCH(cross_back)(edges, cells, tape);
}

}  // namespace freesig::sig
#endif
