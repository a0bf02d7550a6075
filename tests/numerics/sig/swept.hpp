#pragma once

#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::test {

/// The sweep in doubles alone, on every step of the paths, however inaccurate it is.
inline Estimate swept(const Path& x, const Path& y, double tolerance, KernelSpec spec = {}) {
  spec.kind = Kind::sig;
  const Sample xs({&x, 1}, "", spec, Merging::none);
  const Sample ys({&y, 1}, "", spec, Merging::none);
  const Problem problem = pose(xs, ys, spec, {tolerance, 1});
  return sig::price(problem, sig::fill_gram).solve(problem, {}).values(0, 0);
}

}  // namespace freesig::test
