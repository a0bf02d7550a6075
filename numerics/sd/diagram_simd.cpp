#include "freesig/numerics/sd/adjoint.hpp"
#include "freesig/numerics/sd/recurrence.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sd/diagram_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/sd/vector_product_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

HWY_FLATTEN void diagram_column(const sd::Column<double>& column,
                                const sd::DiagramRule<double>& rule) {
  sd::solve_column<VectorProduct>(column, rule);
}

HWY_FLATTEN void diagram_detour(const sd::Detour<double>& detour, std::size_t column_panel) {
  sd::add_detour_by<VectorProduct>(detour, column_panel);
}

HWY_FLATTEN void diagram_traces(const sd::Circle<double>& circle, std::size_t panel) {
  sd::fill_traces(circle, panel);
}

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {

HWY_EXPORT(diagram_column);
HWY_EXPORT(diagram_detour);
HWY_EXPORT(diagram_traces);

void sd::solve_diagram_column(const Column<double>& column, const DiagramRule<double>& rule) {
  HWY_DYNAMIC_DISPATCH(diagram_column)(column, rule);
}

void sd::add_detour(const Detour<double>& detour, std::size_t column_panel) {
  HWY_DYNAMIC_DISPATCH(diagram_detour)(detour, column_panel);
}

void sd::trace_panel(const Circle<double>& circle, std::size_t panel) {
  HWY_DYNAMIC_DISPATCH(diagram_traces)(circle, panel);
}

}  // namespace freesig
#endif
