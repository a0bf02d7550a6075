// Vectors of doubles in short names, compiled once for each Highway target.
#if defined(FREESIG_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FREESIG_VECTOR_INL
#undef FREESIG_VECTOR_INL
#else
#define FREESIG_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
inline constexpr std::size_t width = hn::MaxLanes(Tag());

HWY_INLINE Vector broadcast(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Vector load(const double* place) { return hn::LoadU(Tag(), place); }
HWY_INLINE void store(Vector value, double* place) { hn::StoreU(value, Tag(), place); }
HWY_INLINE double sum_of(Vector value) { return hn::GetLane(hn::SumOfLanes(Tag(), value)); }

/// The other lanes are zero, and their memory is not touched.
HWY_INLINE Vector load_some(const double* place, std::size_t count) {
#if HWY_MEM_OPS_MIGHT_FAULT
  double lanes[width] = {};
  std::copy_n(place, count, lanes);
  return load(lanes);
#else
  return hn::MaskedLoad(hn::FirstN(Tag(), count), Tag(), place);
#endif
}

HWY_INLINE void store_some(Vector value, double* place, std::size_t count) {
  if (count == width) {
    store(value, place);
  } else {
    hn::BlendedStore(value, hn::FirstN(Tag(), count), Tag(), place);
  }
}

HWY_INLINE double dot_of(const double* a, const double* b, std::size_t count) {
  Vector sums[4] = {broadcast(0), broadcast(0), broadcast(0), broadcast(0)};
  std::size_t k = 0;
  for (; k + 4 * width <= count; k += 4 * width) {
    for (std::size_t n = 0; n < 4; ++n) {
      sums[n] = hn::MulAdd(load(a + k + n * width), load(b + k + n * width), sums[n]);
    }
  }
  for (std::size_t n = count / width % 4; n > 0; --n, k += width) {
    sums[0] = hn::MulAdd(load(a + k), load(b + k), sums[0]);
  }
  sums[1] = hn::MulAdd(load_some(a + k, count - k), load_some(b + k, count - k), sums[1]);
  return sum_of(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
}

/// sum += weight * term
HWY_INLINE void add_multiple(double* sum, double weight, const double* term, std::size_t count) {
  const std::size_t whole = count / width * width;
  for (std::size_t k = 0; k < whole; k += width) {
    store(hn::MulAdd(broadcast(weight), load(term + k), load(sum + k)), sum + k);
  }
  for (std::size_t k = whole; k < count; ++k) sum[k] += weight * term[k];
}

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
