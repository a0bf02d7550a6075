#include "freesig/numerics/sd/audited_rule.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sd/audited_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/sd/vector_product_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

static_assert(BlockProduct::depth_block == sd::run_of_doubles);

HWY_FLATTEN void audited_column(const sd::Column<double>& column,
                                const sd::AuditedRule<double>& rule) {
  sd::solve_column<VectorProduct>(column, rule);
}

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {

HWY_EXPORT(audited_column);

void sd::solve_audited_column(const Column<double>& column, const AuditedRule<double>& rule) {
  HWY_DYNAMIC_DISPATCH(audited_column)(column, rule);
}

}  // namespace freesig
#endif
