#include "freesig/proofs_check/ingredients.hpp"

#include "freesig/combinatorics/moments.hpp"
#include "freesig/numerics/fock/solver.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/random/development.hpp"
#include "freesig/numerics/sig/proof.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::proofs {
namespace {

Estimate sig_proved_errors(const Increments& x, const Increments& y, std::size_t degree,
                           double roundoff) {
  const auto norms_of = [](const Increments& path) {
    const Steps steps(Path::from_increments(path), {}, Merging::none);
    return sig::path_norms(sig::cut_evenly(steps, HUGE_VAL), 30);
  };
  const sig::PathNorms x_norms = norms_of(x);
  const sig::PathNorms y_norms = norms_of(y);
  const sig::CutNorms rows(x_norms, degree);
  const sig::CutNorms columns(y_norms, degree);
  return {.truncation = sig::truncation_bound(rows, columns),
          .rounding = sig::rounding_bound(rows, columns, roundoff, 2)};
}

}  // namespace

Ingredients standard_ingredients(Accelerator* accelerator) {
  static const Control one_thread{.threads = 1};  // claims already run side by side
  Ingredients with;
  with.undirected_edges = undirected_edges;
  with.to_pairing = to_pairing;
  with.to_tree = to_tree;
  with.generations = generations;
  with.insertions = for_each_insertion;

  with.free_moment = free_moment;
  with.wick = wick::coefficients;
  with.index_sum = index_sum;
  with.unitary_kernel = [](const ComplexMatrix& u) { return Complex<Rational>{trace(u).real, 0}; };

  with.signature = signature;
  with.iterated_sums = iterated_sums_signature;
  with.iterated_integral = iterated_integral;

  with.level_terms = [](Kind kind, const Increments& x, const Increments& y, int level) {
    return level_terms(Path::from_increments(x), Path::from_increments(y), {.kind = kind}, level,
                       one_thread);
  };
  with.enclosure = [](Kind kind, const Increments& x, const Increments& y) {
    constexpr long bits_per_digit = 5;  // leaves the claim's own arithmetic some guard bits
    return certified_kernel(Path::from_increments(x), Path::from_increments(y),
                            {.kind = kind, .method = freesig::Method::balls},
                            static_cast<int>(Precision::current() / bits_per_digit), one_thread);
  };
  with.sd_estimate = [accelerator](const Increments& x, double tolerance) {
    return kernel(Path::from_increments(x),
                  {.method = freesig::Method::diagrams, .accelerator = accelerator}, tolerance,
                  one_thread);
  };
  with.sd_proved = [](const Increments& x, const Increments& y, int digits) {
    return certified_kernel(Path::from_increments(x), Path::from_increments(y), {}, digits,
                            one_thread);
  };
  with.sd_coarse = coarse_diagrams;
  with.sig_estimate = [accelerator](const Increments& x, const Increments& y, double tolerance) {
    return kernel(Path::from_increments(x), Path::from_increments(y),
                  {.kind = Kind::sig, .accelerator = accelerator}, tolerance, one_thread);
  };
  with.sig_cut = [](const Increments& x, const Increments& y, long bits) {
    return sig::enclose(ExactSteps(Path::from_increments(x)), ExactSteps(Path::from_increments(y)),
                        {bits}, one_thread);
  };
  with.sig_proved_errors = sig_proved_errors;
  with.step_weight = [](const Ball& length, int m) {
    return (m + 1) * bessel_j(m + 1, 2 * length) / length;
  };

  with.explicit_indices = explicit_choice;
  with.scheme_table = [](Scheme scheme, const Matrix<Rational>& inner_products) {
    return exact_scheme_table(scheme, inner_products);
  };
  with.scheme_in_doubles = [accelerator](Scheme scheme, const Increments& x) {
    return scheme_value(scheme, Path::from_increments(x), KernelSpec{.accelerator = accelerator}, 0,
                        one_thread);
  };
  with.scheme_work = counted_scheme;
  with.printed_scheme = printed_scheme_value<Rational>;

  with.development_kernel = [accelerator](const Steps& x, const Steps& y, Sampling sampling) {
    sampling.accelerator = accelerator;
    return development_kernel(x, y, sampling, one_thread);
  };
  with.vector_kernel = [](const Steps& x, const Steps& y, const Sampling& sampling) {
    return vector_kernel(x, y, sampling, one_thread);
  };
  with.operator_norm = [](const MatrixEnsemble& ensemble, std::size_t draw) {
    return RandomDevelopment(ensemble, 1, ensemble.dimension, draw).operator_norm(0);
  };
  with.fock_kernel = [](const Steps& x, const Steps& y, double tolerance) {
    return fock::kernel(x, y, tolerance, one_thread);
  };
  return with;
}

}  // namespace freesig::proofs
