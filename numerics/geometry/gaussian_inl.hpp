// The Gaussian lift in doubles, for the CPU's vectors and the GPU's threads. It is included inside
// a namespace that has the types Real and Mask, and real, exp_of, expm1_of, least, most and choose.
//
// A difference across a short step would cancel, so it is taken by expm1 of the change in the
// exponent.

/// exp(-square / 2). Below exp(-200) a value changes no digit, and could breed slow subnormals.
FREESIG_INLINE Real gaussian_of(Real square) {
  return choose(square < real(400), exp_of(least(square, real(400)) * real(-0.5)), real(0));
}

/// The relative change in the kernel. Where the clamp acts, it is unused or multiplies a zero.
FREESIG_INLINE Real growth(Real exponent) {
  return expm1_of(least(most(exponent, real(-60)), real(60)));
}

/// The change in the kernel across a step of y.
FREESIG_INLINE Real difference(Real start, Real end, Real exponent, Mask is_short) {
  return choose(is_short, start * growth(exponent), end - start);
}

/// The change in that difference across a short step of x. The kernel grows across that step by
/// `at_start` and `at_end` at the two ends of the step of y. `dot` is the steps' own inner product.
FREESIG_INLINE Real second_difference(Real start, Real end, Real across_y, Real at_start,
                                      Real at_end, Real dot, Mask y_is_short) {
  return choose(y_is_short, at_start * across_y + (at_start * end + end) * growth(dot),
                end * at_end - start * at_start);
}
