#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "freesig/numerics/runtime/lanes.hpp"
#include "freesig/numerics/sd/diagram_rule.hpp"
#include "freesig/numerics/sd/table.hpp"

// On short paths the cells cost more than the products, and are too small for vectors. So a Gram
// matrix solves eight pairs at once, as one recurrence over the ring of eight doubles.
namespace freesig::sd {

template <>
inline constexpr std::size_t row_padding<Lanes> = 4;

// For code that serves both rings.
template <class Value>
inline constexpr std::size_t lanes_in = sizeof(Value) / sizeof(double);
inline double in_lane(double value, std::size_t /*lane*/) { return value; }
inline double in_lane(const Lanes& value, std::size_t lane) { return value.values[lane]; }
/// Zero in the lanes past the end of `values`.
template <class Value>
Value from_lanes(std::span<const double> values) {
  Value result(0);
  std::memcpy(static_cast<void*>(&result), values.data(), values.size_bytes());
  return result;
}

/// Lanes pay only with 32 registers of that width, which means AVX-512.
[[nodiscard]] bool lanes_available();
void solve_diagram_column(const Column<Lanes>& column, const DiagramRule<Lanes>& rule);

/// One chain a lane. Each stands for the same weights as before: a vertex gains states that its
/// feedback ignores, and a short chain gains vertices with no legs.
[[nodiscard]] Chain<Lanes> interleave(std::span<const Chain<double>* const> chains);

/// Copies one pair's edge weights into its lane.
void set_lane(Matrix<Lanes>& edges, std::size_t lane, const Matrix<double>& weights);

}  // namespace freesig::sd
