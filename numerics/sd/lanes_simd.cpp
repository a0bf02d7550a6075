#include "freesig/core/error.hpp"
#include "freesig/numerics/sd/adjoint.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sd/lanes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

constexpr bool lanes_fit_registers = HWY_ARCH_X86 && HWY_MAX_BYTES >= sizeof(Lanes);

struct LanesProduct {
  using Block = sd::Block<Lanes>;
  static constexpr std::size_t height = sd::row_padding<Lanes>;
  static constexpr std::size_t width = 6;

  static HWY_NOINLINE void add(std::size_t rows, std::size_t columns, std::size_t depth,
                               const Block& a, const Block& b, const Block& c) {
    for (std::size_t j = 0; j < columns && depth > 0; j += width) {
      for (std::size_t i = 0; i < rows; i += height) {
        add_registers<width>(columns - j, depth, a.at(i, 0), b.at(0, j), c.at(i, j));
      }
    }
  }
  static void add_shallow(std::size_t rows, std::size_t columns, std::size_t depth, Block a,
                          Block b, Block c) {
    add(rows, columns, depth, a, b, c);
  }

  template <std::size_t Width>
  static HWY_INLINE void add_registers(std::size_t columns, std::size_t depth, Block a, Block b,
                                       Block c) {
    if constexpr (Width > 1) {
      if (columns < Width) {
        return add_registers<Width - 1>(columns, depth, a, b, c);
      }
    }
    Lanes::Vector sums[Width * height];
#pragma GCC unroll 24
    for (std::size_t n = 0; n < Width * height; ++n) {
      sums[n] = c(n % height, n / height).values;
    }
    for (std::size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 24
      for (std::size_t n = 0; n < Width * height; ++n) {
        sums[n] += a(n % height, k).values * b(k, n / height).values;
      }
    }
#pragma GCC unroll 24
    for (std::size_t n = 0; n < Width * height; ++n) {
      c(n % height, n / height).values = sums[n];
    }
  }
};

bool has_lanes() { return lanes_fit_registers; }

/// Compiles `body`, which takes the product, only where lanes pay.
template <class Body>
HWY_INLINE void with_lanes([[maybe_unused]] const Body& body) {
  if constexpr (lanes_fit_registers) {
    body(LanesProduct());
  } else {
    throw Error("this processor has no vectors of eight doubles");
  }
}

HWY_FLATTEN void lanes_column(const sd::Column<Lanes>& column, const sd::DiagramRule<Lanes>& rule) {
  with_lanes([&]<class Product>(Product) { sd::solve_column<Product>(column, rule); });
}

HWY_FLATTEN void lanes_detour(const sd::Detour<Lanes>& detour, std::size_t column_panel) {
  with_lanes([&]<class Product>(Product) { sd::add_detour_by<Product>(detour, column_panel); });
}

HWY_FLATTEN void lanes_traces(const sd::Circle<Lanes>& circle, std::size_t panel) {
  with_lanes([&](auto) { sd::fill_traces(circle, panel); });
}

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {

HWY_EXPORT(has_lanes);
HWY_EXPORT(lanes_column);
HWY_EXPORT(lanes_detour);
HWY_EXPORT(lanes_traces);

bool sd::lanes_available() { return HWY_DYNAMIC_DISPATCH(has_lanes)(); }

void sd::solve_diagram_column(const Column<Lanes>& column, const DiagramRule<Lanes>& rule) {
  HWY_DYNAMIC_DISPATCH(lanes_column)(column, rule);
}

void sd::add_detour(const Detour<Lanes>& detour, std::size_t column_panel) {
  HWY_DYNAMIC_DISPATCH(lanes_detour)(detour, column_panel);
}

void sd::trace_panel(const Circle<Lanes>& circle, std::size_t panel) {
  HWY_DYNAMIC_DISPATCH(lanes_traces)(circle, panel);
}

}  // namespace freesig
#endif
