#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "freesig/proofs_check/ingredients.hpp"
#include "freesig/proofs_check/registry.hpp"

namespace freesig::proofs {
namespace {

/// A plausible mistake in one ingredient, and the claims that must notice it.
struct Corruption {
  const char* name;
  void (*apply)(Ingredients&);
  std::vector<std::string> claims;
};

/// Passes what an ingredient returns through `spoil`.
template <class R, class... Args, class Spoil>
void spoil_result(std::function<R(Args...)>& ingredient, Spoil spoil) {
  ingredient = [original = ingredient, spoil](Args... args) {
    R result = original(args...);
    spoil(result);
    return result;
  };
}

void shrink_radius(Ball& ball, int factor) {
  const Ball radius = ball.radius() / factor;
  ball = ball.midpoint();
  ball.add_error(radius);
}

std::vector<Corruption> combinatorial_corruptions() {
  return {
      {"edges_keep_their_direction",
       [](Ingredients& with) { with.undirected_edges = directed_edges; },
       {"wigner-words"}},
      {"parentheses_pair_with_their_mirror_image",
       [](Ingredients& with) {
         spoil_result(with.to_pairing, [](Pairing& pairing) {
           for (std::size_t i = 0; i < pairing.size(); ++i) {
             pairing[i] = pairing.size() - 1 - i;
           }
         });
       },
       {"bijections", "erratum-bijection-example"}},
      {"the_last_vertex_hangs_from_the_root",
       [](Ingredients& with) {
         spoil_result(with.to_tree, [](PlaneTree& tree) { tree.parent.back() = 0; });
       },
       {"bijections", "remark-3.8", "erratum-plane-trees", "erratum-example-3.1"}},
      {"generations_are_nesting_depths",
       [](Ingredients& with) {
         with.generations = [](const DyckWord& word) {
           std::vector<std::size_t> depths;
           for (std::size_t i = 0, depth = 0; i < word.size(); ++i) {
             depths.push_back(word.opens(i) ? ++depth : depth--);
           }
           return depths;
         };
       },
       {"remark-3.8", "lemma-3.9", "erratum-example-3.1"}},
      {"insertion_adds_only_one_pair",
       [](Ingredients& with) {
         with.insertions = [](const DyckWord& word, const auto& visit) {
           for_each_insertion(word, [&](const DyckWord& child) {
             if (child.size() == word.size() + 2) {
               visit(child);
             }
           });
         };
       },
       {"lemma-3.9", "lemma-3.11", "erratum-lemma-3.9"}},
      {"moments_count_crossing_pairings_too",
       [](Ingredients& with) {
         with.free_moment = [](const Word& word) {
           Integer count = 0;
           for (const Integer& c :
                wick::coefficients(wick::Ensemble::gue, {wick::trace_of(word)})) {
             count += c;
           }
           return count;
         };
       },
       {"eq-37", "eq-38", "eq-39-40", "theorem-3.10", "lemma-3.11", "explicit-scheme",
        "weak-scheme", "remark-4.3", "erratum-eq-6", "erratum-eq-7", "erratum-eq-35",
        "erratum-theorem-3.10", "erratum-remark-4.3"}},
      {"wick_pairings_all_have_genus_zero",
       [](Ingredients& with) {
         spoil_result(with.wick, [](std::vector<Integer>& coefficients) {
           for (; coefficients.size() > 1; coefficients.pop_back()) {
             coefficients.front() += coefficients.back();
           }
         });
       },
       {"wick-sums", "lemma-2.4", "theorem-2.1", "theorem-2.5", "remark-2.7", "theorem-3.10",
        "eq-48-mean", "erratum-theorem-2.5", "erratum-eq-44"}},
      {"traces_are_divided_by_n_twice",
       [](Ingredients& with) {
         spoil_result(with.wick, [](std::vector<Integer>& c) { c.insert(c.begin(), 0); });
       },
       {"erratum-operator-norm"}},
      {"the_two_matrices_are_equal",
       [](Ingredients& with) {
         with.index_sum = [](const JointLaw& law, const auto& traces, const VectorLaw* vector) {
           return index_sum(shared_root_law(law.diagonal_moment != nullptr), traces, vector);
         };
       },
       {"wick-sums", "lemma-2.4", "theorem-2.5", "remark-2.7", "theorem-3.10", "erratum-eq-13",
        "erratum-eq-35"}},
      {"the_kernel_keeps_its_imaginary_part",
       [](Ingredients& with) { with.unitary_kernel = trace; },
       {"proposition-3.3", "erratum-proposition-3.3"}},
  };
}

std::vector<Corruption> analytic_corruptions() {
  return {
      {"the_signature_is_a_product_of_resolvents",
       [](Ingredients& with) {
         with.signature = [](const Increments& x, int level) {
           return iterated_sums_signature(x, level, SumOrder::weak);
         };
       },
       {"definition-1.2", "signature-kernel", "scalar-development", "theorem-2.1", "eq-44",
        "lemma-A.3", "corollary-A.4", "sig-truncation", "erratum-lemma-3.11", "erratum-step-path"}},
      {"the_signature_kernel_is_rounded_to_a_float",
       [](Ingredients& with) {
         spoil_result(with.sig_estimate,
                      [](Estimate& found) { found.value = static_cast<float>(found.value); });
       },
       {"sig-doubles"}},
      {"the_proved_sweep_takes_a_twentieth_of_its_rounding",
       [](Ingredients& with) {
         spoil_result(with.sig_proved_errors, [](Estimate& bound) { bound.rounding /= 20; });
       },
       {"sig-proof"}},
      {"the_proved_sweep_takes_half_of_its_truncation",
       [](Ingredients& with) {
         spoil_result(with.sig_proved_errors, [](Estimate& bound) { bound.truncation /= 2; });
       },
       {"sig-proof"}},
      {"the_signature_ignores_a_channel",
       [](Ingredients& with) {
         spoil_result(with.signature, [](TensorSeries& series) { series.at_level(1).back() = 0; });
       },
       {"erratum-norm-comparison"}},
      {"iterated_sums_are_the_signature",
       [](Ingredients& with) {
         with.iterated_sums = [](const Increments& x, int level, SumOrder) {
           return signature(x, level);
         };
       },
       {"lemma-A.1", "explicit-scheme", "weak-scheme", "erratum-corollary-A.4"}},
      {"integrals_run_from_the_last_letter",
       [](Ingredients& with) {
         with.iterated_integral = [](const PolynomialPath& path, const Word& word) {
           return iterated_integral(path, transposed(word));
         };
       },
       {"erratum-definition-1.2"}},
      {"integrals_run_over_the_whole_cube",
       [](Ingredients& with) {
         with.iterated_integral = [](const PolynomialPath& path, const Word& word) {
           Multivariate product = 1;
           for (const int letter : word) {
             product *= iterated_integral(path, {letter});
           }
           return product;
         };
       },
       {"goursat", "eq-37", "lemma-3.11"}},
      {"level_terms_lose_their_signs",
       [](Ingredients& with) {
         spoil_result(with.level_terms, [](std::vector<Rational>& terms) {
           for (Rational& term : terms) {
             term = abs(term);
           }
         });
       },
       {"signature-kernel", "eq-38", "eq-44", "eq-48-mean"}},
      {"enclosures_are_off_by_a_billionth",
       [](Ingredients& with) { spoil_result(with.enclosure, [](Ball& k) { k += Ball(1e-9); }); },
       {"signature-kernel", "eq-38", "remark-4.3", "sharp-bound", "sd-truncation"}},
      {"enclosures_are_off_by_a_fiftieth",
       [](Ingredients& with) { spoil_result(with.enclosure, [](Ball& k) { k -= Ball(0.02); }); },
       {"theorem-4.1", "convergence-orders", "remark-4.4", "erratum-theorem-4.1"}},
      {"the_sweep_in_balls_takes_a_fifth_of_its_radius",
       [](Ingredients& with) { spoil_result(with.sig_cut, [](Ball& k) { shrink_radius(k, 5); }); },
       {"sig-truncation"}},
      {"the_solver_reports_no_truncation",
       [](Ingredients& with) {
         spoil_result(with.sd_estimate, [](Estimate& estimate) { estimate.truncation = 0; });
       },
       {"sd-truncation"}},
      {"diagrams_on_midpoints_have_no_radius",
       [](Ingredients& with) { spoil_result(with.sd_proved, [](Ball& k) { k = k.midpoint(); }); },
       {"sd-rounding"}},
      {"the_diagrams_bound_is_halved",
       [](Ingredients& with) {
         spoil_result(with.sd_coarse, [](Ball& k) { shrink_radius(k, 2); });
       },
       {"sd-rounding"}},
  };
}

std::vector<Corruption> scheme_corruptions() {
  return {
      {"step_weights_are_taylor_coefficients",
       [](Ingredients& with) {
         with.step_weight = [](const Ball& h, int m) { return pow(h, m) / Ball(factorial(m)); };
       },
       {"sd-truncation"}},
      {"the_schemes_always_give_one",
       [](Ingredients& with) { spoil_result(with.scheme_in_doubles, [](double& k) { k = 1; }); },
       {"theorem-4.1", "remark-4.2"}},
      {"the_schemes_keep_a_bias_of_a_thousandth",
       [](Ingredients& with) {
         spoil_result(with.scheme_in_doubles, [](double& k) { k += 1e-3; });
       },
       {"theorem-4.1", "remark-4.2"}},
      {"every_scheme_is_the_trapezoid",
       [](Ingredients& with) {
         with.scheme_work = [](Scheme, std::size_t n) {
           return counted_scheme(Scheme::trapezoid, n);
         };
       },
       {"operation-count"}},
      {"the_inner_factor_reuses_its_step",
       [](Ingredients& with) { with.explicit_indices.inner_includes_k = true; },
       {"explicit-scheme", "erratum-left-point"}},
      {"the_sum_includes_the_diagonal",
       [](Ingredients& with) { with.explicit_indices.has_diagonal = true; },
       {"explicit-scheme"}},
      {"the_schemes_follow_eq_45_as_printed",
       [](Ingredients& with) {
         with.scheme_table = [](Scheme, const Matrix<Rational>& gram) {
           return Matrix<Rational>(gram.rows() + 1, gram.rows() + 1,
                                   printed_scheme_value(PrintedScheme::eq45, gram));
         };
       },
       {"explicit-scheme", "theorem-4.1", "sharp-bound", "erratum-theorem-4.1", "erratum-eq-47"}},
      {"the_schemes_run_in_single_precision",
       [](Ingredients& with) {
         spoil_result(with.scheme_in_doubles, [](double& k) { k = static_cast<float>(k); });
       },
       {"convergence-orders"}},
      {"the_printed_schemes_are_quietly_repaired",
       [](Ingredients& with) {
         with.printed_scheme = [](PrintedScheme, const Matrix<Rational>& gram) {
           return explicit_value(gram);
         };
       },
       {"erratum-eq-45", "erratum-eq-47", "erratum-theorem-4.1"}},
  };
}

/// Passes a sampler's settings through `spoil`.
template <class Sampler, class Spoil>
void spoil_sampling(Sampler& sampler, Spoil spoil) {
  sampler = [original = sampler, spoil](const Steps& x, const Steps& y, Sampling sampling) {
    spoil(sampling);
    return original(x, y, sampling);
  };
}

std::vector<Corruption> sampling_corruptions() {
  return {
      {"matrices_have_one_row_too_many",
       [](Ingredients& with) {
         spoil_sampling(with.development_kernel, [](Sampling& s) { ++s.ensemble.dimension; });
       },
       {"monte-carlo-mean", "ginibre-mean"}},
      {"every_group_is_complex_linear",
       [](Ingredients& with) {
         for (auto* sampler : {&with.development_kernel, &with.vector_kernel}) {
           spoil_sampling(*sampler, [](Sampling& s) { s.ensemble.group = Group::complex_linear; });
         }
       },
       {"ginibre-mean", "vector-equation-sampled", "figure-convergence"}},
      {"matrices_stop_growing",
       [](Ingredients& with) {
         for (auto* sampler : {&with.development_kernel, &with.vector_kernel}) {
           spoil_sampling(*sampler, [](Sampling& s) { s.ensemble.dimension = 4; });
         }
       },
       {"vector-equation-sampled", "figure-costs"}},
      {"uniform_entries_are_a_tenth_too_large",
       [](Ingredients& with) {
         with.development_kernel = [](const Steps& x, const Steps& y, const Sampling& sampling) {
           const bool uniform = sampling.ensemble.law == freesig::EntryLaw::uniform;
           const auto scaled = [&](const Steps& path) {
             Increments steps(path.size(), path.channels());
             std::ranges::transform(path.increments().entries(), steps.data(),
                                    Rational::from_double);
             return Steps(Path::from_increments(steps), {.scale = Rational(uniform ? 11 : 10, 10)});
           };
           return development_kernel(scaled(x), scaled(y), sampling);
         };
       },
       {"universality"}},
      {"matrices_are_not_divided_by_root_n",
       [](Ingredients& with) {
         with.operator_norm = [original = with.operator_norm](const auto& ensemble, auto draw) {
           return std::sqrt(ensemble.dimension) * original(ensemble, draw);
         };
       },
       {"operator-norm-moments"}},
      {"the_fock_route_reports_no_truncation",
       [](Ingredients& with) {
         spoil_result(with.fock_kernel, [](Estimate& estimate) { estimate.truncation = 0; });
       },
       {"fock-route"}},
  };
}

std::vector<Corruption> all_corruptions() {
  std::vector<Corruption> all;
  for (const auto& group : {combinatorial_corruptions(), analytic_corruptions(),
                            scheme_corruptions(), sampling_corruptions()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

void PrintTo(const Corruption& corruption, std::ostream* out) { *out << corruption.name; }

class Corrupted : public testing::TestWithParam<Corruption> {};

TEST_P(Corrupted, MakesItsClaimsFail) {
  Ingredients ingredients = standard_ingredients();
  GetParam().apply(ingredients);
  for (const Claim& claim : select_claims(GetParam().claims)) {
    const Result result = verify(claim, Depth::quick, ingredients);
    EXPECT_EQ(to_string(result.status), "failed") << claim.id;
    EXPECT_TRUE(result.problem.starts_with("false for ") ||
                result.problem.starts_with("the counterexample was not reproduced"))
        << claim.id << " must fail by a check of its own, not by an error: " << result.problem;
  }
}

INSTANTIATE_TEST_SUITE_P(Ingredient, Corrupted, testing::ValuesIn(all_corruptions()));

TEST(Corruptions, ReachEveryClaim) {
  std::set<std::string> reached;
  for (const Corruption& corruption : all_corruptions()) {
    reached.insert(corruption.claims.begin(), corruption.claims.end());
  }
  for (const Claim& claim : all_claims()) {
    EXPECT_TRUE(reached.contains(std::string(claim.id))) << claim.id;
  }
}

}  // namespace
}  // namespace freesig::proofs
