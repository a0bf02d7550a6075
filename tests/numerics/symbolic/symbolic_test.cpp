#include "freesig/numerics/symbolic.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/combinatorics/moments.hpp"
#include "freesig/core/error.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/sd/series.hpp"
#include "freesig/numerics/symbolic/splines.hpp"

namespace freesig::symbolic {
namespace {

using Terms = std::vector<Rational>;

Path bent() { return {{0, 0}, {Rational(1, 2), 0}, {1, Rational(3, 4)}, {Rational(1, 3), 1}}; }
Path corner() { return {{0, 0}, {-1, Rational(1, 2)}, {Rational(1, 5), 2}}; }

Spline as_spline(const Path& path) {
  const Matrix<Rational> steps = path.exact_increments();
  Spline spline(steps.rows(), steps.columns());
  std::ranges::copy(steps.entries(), spline.data());
  return spline;
}

Terms by_free_moments(const TensorSeries& tensors) {
  return contract_levels(tensors, [](const Word& word) {
    return Rational((word.size() % 4 == 0 ? 1 : -1) * free_moment(word));
  });
}

Terms evaluated(const Formula& formula, const Path& x, const Path& y) {
  const Matrix<Rational> products =
      exact_inner_products(ExactSteps(x, {}, Merging::none), ExactSteps(y, {}, Merging::none));
  Terms values;
  for (const std::vector<ProductTerm>& level : formula) {
    Rational& sum = values.emplace_back();
    for (const auto& [coefficient, factors] : level) {
      Rational term = coefficient;
      for (const auto& [i, j, power] : factors) {
        term *= pow(products(i - 1, j - 1), static_cast<long>(power));
      }
      sum += term;
    }
  }
  return values;
}

TEST(PolynomialPath, IsReadExactlyInEverySpelling) {
  const Spline expected = parse_spline("(t, 1/10*t^2 - 2*t)");
  EXPECT_EQ(expected(0, 1), Polynomial(Terms{-2, Rational(1, 5)}));
  for (const char* text : {"(t+5,0.1t^2-2t)", " ( +t , t**2/10 + -2*t , ) ", "(t, t(1e-1t - 2))",
                           "(t, -(t-10)^2/-10)"}) {
    EXPECT_EQ(parse_spline(text), expected) << text;
  }
  for (const char* text : {"", "t", "()", "(t", "(t))", "(x)", "(t/t)", "(t/0)", "(1/2t)", "(t^-1)",
                           "(t^0.5)", "(t^2^3)", "(t 2)", "(sin(t))", "(t,,t)", "(1e)"}) {
    EXPECT_THROW((void)parse_spline(text), InputError) << text;
  }
  for (const std::string& text : {std::string("(t^101)"), std::string("(t^60*t^60)"),
                                  std::string("((9^999)^999)"), std::string(1000, '(')}) {
    EXPECT_THROW((void)parse_spline(text), LimitError) << text;
  }
}

// The iterated integral of (t^a1, t^a2, ...) is the product of a_k / (a_1 + ... + a_k).
TEST(PolynomialPath, OfPowersHasItsKnownSignature) {
  const TensorSeries tensors = spline_signature(parse_spline("(t, t^2, t^3)"), 4);
  for_each_word(3, 4, [&](const Word& word) {
    Rational expected = 1;
    int degree = 0;
    for (const int letter : word) {
      degree += letter + 1;
      expected *= Rational(letter + 1, degree);
    }
    EXPECT_EQ(tensors.coefficient(word), expected);
  });
}

TEST(PolynomialPath, SeriesAreTheContractedSignatures) {
  const Spline x = parse_spline("(t - t^2, t^3 - t/2)");
  const TensorSeries of_x = spline_signature(x, 8);
  EXPECT_EQ(series(x, std::nullopt, {}, 8), by_free_moments(of_x));
  EXPECT_EQ(series(x, parse_spline("(t, t^2)"), {}, 8),
            by_free_moments(of_x * spline_signature(parse_spline("(1 - t, (1 - t)^2)"), 8)));
  EXPECT_EQ(series(corner(), x, {}, 8),
            by_free_moments(of_x * signature(corner().reversed().exact_increments(), 8)));
  EXPECT_EQ(series(bent(), x, {.kind = Kind::sig}, 8),
            level_inner_products(of_x, signature(bent().exact_increments(), 8)));
  EXPECT_EQ(series(x, x, {}, 6), (Terms{1, 0, 0, 0, 0, 0, 0}));
}

TEST(PolynomialPath, OfStraightPiecesAgreesWithThePathOfPoints) {
  const Spline x = as_spline(bent());
  const Spline y = as_spline(corner());
  EXPECT_EQ(spline_sd_terms(x, y, 8, {}), level_terms(bent(), corner(), {}, 8));
  EXPECT_EQ(spline_sig_terms(x, y, 8, {}), level_terms(bent(), corner(), {.kind = Kind::sig}, 8));
  EXPECT_EQ(spline_signature(x, 5), signature(bent().exact_increments(), 5));
}

TEST(PolynomialPath, TakesScaleAndTimeAndRefusesTheRest) {
  const AnyPath x = parse_spline("(t^2)");
  EXPECT_EQ(series(x, std::nullopt, {.scale = 3, .add_time = true}, 6),
            series(parse_spline("(3t^2, t)"), std::nullopt, {}, 6));
  EXPECT_THROW((void)series(x, x, {.lead_lag = true}, 2), InputError);
  EXPECT_THROW((void)series(x, x, {.rbf_sigma = 1}, 2), InputError);
  EXPECT_THROW((void)series(x, bent(), {}, 2), InputError);
  EXPECT_THROW((void)series(x, x, {}, -1), InputError);
  EXPECT_THROW((void)series(parse_spline("(t, t^2)"), std::nullopt, {}, 900), LimitError);
  EXPECT_THROW((void)exact_signature(bent(), {}, 60), LimitError);
}

TEST(Series, OfOneSegmentReachesLevel900) {
  const Path line{{0, 0}, {3, 4}};
  const Rational expected = Rational(catalan(450), factorial(900)) * pow(Rational(5), 900);
  EXPECT_EQ(level_terms(line, {}, 900).back(), expected);
  EXPECT_EQ(series(parse_spline("(3t^2, 4t^2)"), std::nullopt, {}, 900).back(), expected);
  EXPECT_EQ(level_terms(line, bent(), {.kind = Kind::sig}, 900).back(),
            pow(Rational(5), 900) / pow(factorial(900), 2));
}

TEST(Series, OfTwoStepsAgreesWithTheOperators) {
  const ExactSteps none(Path{{0, 0}});
  const ExactSteps one(Path{{0, 0}, {Rational(1, 2), Rational(-2, 3)}});
  const ExactSteps other(Path{{0, 0}, {1, Rational(1, 5)}});
  const ExactSteps two(corner());
  for (const auto& [x, y] : {std::pair(&one, &other), std::pair(&two, &none),
                             std::pair(&none, &two), std::pair(&none, &none)}) {
    EXPECT_EQ(sd::even_terms_of_two_steps(*x, *y, 6), sd::even_terms_by_operators(*x, *y, 6));
  }
}

TEST(Logarithm, OfTwoStepsIsTheBakerCampbellHausdorffSeries) {
  const Signature found =
      exact_signature(Path{{0, 0}, {1, 0}, {1, 1}}, {}, 4, SignatureForm::lyndon);
  const std::vector<Terms> expected{
      {}, {1, 1}, {Rational(1, 2)}, {Rational(1, 12), Rational(1, 12)}, {0, Rational(1, 24), 0}};
  EXPECT_EQ(found.levels, expected);
  EXPECT_THAT(found.basis(4),
              testing::ElementsAre("[1,[1,[1,2]]]", "[1,[[1,2],2]]", "[[[1,2],2],2]"));
}

TEST(Logarithm, ExponentiatesToTheSignatureAndIsItsBrackets) {
  const Path path{{0, 0, 0}, {1, 2, 0}, {Rational(1, 2), 1, 1}, {0, 3, -1}};
  const TensorSeries tensors = signature(path.exact_increments(), 5);
  const TensorSeries log = logarithm(tensors);
  const std::vector<Terms> coordinates = lyndon_coordinates(log);
  TensorSeries sum(3, 5);
  TensorSeries power(3, 5);
  for (int k = 1; k <= 5; ++k) {
    power = power * log;
    for (int m = 1; m <= 5; ++m) {
      for (std::size_t i = 0; i < sum.at_level(m).size(); ++i) {
        sum.at_level(m)[i] += power.at_level(m)[i] / factorial(k);
      }
    }
    Terms level(log.at_level(k).size());
    const std::vector<Word> words = lyndon_words(3, k);
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (const auto& [word, count] : lyndon_bracket(words[i])) {
        level[word_rank(word, 3)] += count * coordinates[k].at(i);
      }
    }
    EXPECT_TRUE(std::ranges::equal(level, log.at_level(k))) << k;
  }
  EXPECT_EQ(sum, tensors);
  EXPECT_EQ(coordinates[5].size(), 48);
  EXPECT_THROW((void)lyndon_coordinates(tensors), InputError);
  EXPECT_THROW((void)logarithm(log), InputError);
}

TEST(Formula, OfEitherKernelEvaluatesToItsSeries) {
  EXPECT_EQ(evaluated(sd_formula(3, 11), bent(), bent()), level_terms(bent(), {}, 11));
  EXPECT_EQ(evaluated(sig_formula(3, 2, 6), bent(), corner()),
            level_terms(bent(), corner(), {.kind = Kind::sig}, 6));
}

TEST(Formula, OfASchemeEvaluatesToIt) {
  const auto total = [](const Terms& terms) { return std::reduce(terms.begin(), terms.end()); };
  const Path longer = concatenate(bent(), concatenate(corner(), bent()));
  EXPECT_EQ(total(evaluated(scheme_formula(Scheme::explicit_left, 8, {}), longer, longer)),
            exact_scheme_value(Scheme::explicit_left, longer));
  // At this scale level 8 is near 1e-25, and what is left out near 1e-31.
  const Path small = transformed(bent(), {.scale = Rational(1, 1000)});
  for (const Scheme scheme : {Scheme::implicit_right, Scheme::trapezoid}) {
    const Terms terms = evaluated(scheme_formula(scheme, 3, 8), small, small);
    EXPECT_LT(abs(total(terms) - exact_scheme_value(scheme, small)), abs(terms[8]) / 10'000);
    EXPECT_THROW((void)scheme_formula(scheme, 3, {}), InputError);
  }
}

TEST(Formula, RefusesWhatIsTooLargeOrMakesNoSense) {
  EXPECT_THROW((void)sd_formula(11, 2), LimitError);
  EXPECT_THROW((void)sd_formula(10, 20), LimitError);
  EXPECT_THROW((void)sig_formula(std::size_t{1} << 40U, 1, 2), LimitError);
  EXPECT_THROW((void)sd_formula(0, 2), InputError);
  EXPECT_THROW((void)sd_formula(2, -1), InputError);
  EXPECT_THROW((void)formula(Kind::sig, {2}, {}, 2), InputError);
  EXPECT_THROW((void)formula(Kind::sig, {2, 2}, Scheme::trapezoid, 2), InputError);
}

}  // namespace
}  // namespace freesig::symbolic
