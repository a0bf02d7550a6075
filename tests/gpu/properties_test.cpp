#include <array>
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>
#include <set>

#include "freesig/combinatorics/moments.hpp"
#include "freesig/core/error.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/lifts.hpp"
#include "freesig/numerics/paired.hpp"
#include "freesig/numerics/random/monte_carlo.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/signature.hpp"
#include "freesig/proofs_check/registry.hpp"
#include "freesig/tests/gpu/back_ends.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig {
namespace {

using test::OnBackEnd;
using test::walk;

constexpr std::array every_scheme{Scheme::explicit_left, Scheme::implicit_right, Scheme::trapezoid};

/// The same path through `points` points, with each step cut into nearly equal numbers of parts.
/// Every other point is moved by 1e-40, so that the parts are not merged again.
Path cut_to(const Path& path, std::size_t points) {
  const Matrix<Rational> steps = path.exact_increments();
  Matrix<Rational> parts(points - 1, steps.columns());
  for (std::size_t k = 0, row = 0; k < steps.rows(); ++k) {
    const std::size_t count = (k + 1) * parts.rows() / steps.rows() - row;
    for (std::size_t n = 0; n < count * steps.columns(); ++n) {
      parts(row + n % count, n / count) = steps(k, n / count) / count;
    }
    row += count;
  }
  Matrix<Rational> cut = Path::from_increments(parts).exact_points();
  for (std::size_t k = 1; k < points; k += 2) {
    cut(k, 0) += Rational::parse("1e-40");
    cut(k, cut.columns() - 1) += Rational::parse("7e-41");
  }
  return Path(cut);
}

/// The same steps, scattered among zero steps.
Path padded_to(const Path& path, std::size_t points) {
  const Matrix<Rational> steps = path.exact_increments();
  Matrix<Rational> all(points - 1, steps.columns());
  for (std::size_t k = 0; k < steps.rows(); ++k) {
    std::ranges::copy(steps.row(k), all.row(k * (points - 2) / (steps.rows() - 1)).begin());
  }
  return Path::from_increments(all);
}

TEST_P(OnBackEnd, RaggedSchemesMatchExactValues) {
  EXPECT_TRUE(rc::check([&] {
    const Scheme scheme = every_scheme.at(*test::integer_in(0, 2));
    watched.wavefront = *test::integer_in(0, 1) == 1;
    const KernelSpec spec{.scale = Rational(1, 2)};
    const int refinement = *test::integer_in(0, 1);
    std::vector<Path> xs;
    std::vector<Path> ys;
    std::vector<double> exact;
    for (int k = 0; k < 3; ++k) {
      xs.push_back(*test::dyadic_path(2, 3));
      ys.push_back(*test::dyadic_path(2, 2));
      exact.push_back(exact_scheme_value(scheme, xs[k], ys[k], spec, refinement).to_double());
    }
    RC_ASSERT(within(scheme_values(scheme, xs, ys, here(spec), refinement), exact,
                     std::vector(3, 1e-14)));
  }));
}

TEST_P(OnBackEnd, PairedKernelsTakeEveryTransformButOnlyTheGaussian) {
  const std::vector<Path> xs{{{1, 0, 0}, {2, 1, 1}, {0, 1, 5}}, {{0, 1, 2}, {1, 1, 3}}};
  const std::vector<Path> ys{xs[1], {{1, 1, 0}, {0, 2, 4}, {1, 0, 6}, {2, 2, 7}}};
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    KernelSpec spec{.kind = kind,
                    .rbf_sigma = 2,
                    .channel_scales = {1, Rational(1, 2)},
                    .base_point = true,
                    .own_times = true};
    const bool is_on_device = here(spec).accelerator != nullptr;
    const Matrix<Estimate> found = paired(xs, ys, here(spec));
    for (std::size_t k = 0; k < xs.size(); ++k) {
      EXPECT_EQ(std::string_view(found(k, 0).route).ends_with("on the device"), is_on_device);
      EXPECT_NEAR(found(k, 0).value, certified_kernel(xs[k], ys[k], spec, 17).to_double(),
                  found(k, 0).error());
    }
    spec.lift = matern(Rational(3, 2));
    if (is_on_device) {
      EXPECT_THROW((void)paired(xs, ys, here(spec)), LimitError);
    }
  }
}

// The paths are short, since past a length of 1/4 the paper's bound soon says nothing.
TEST_P(OnBackEnd, SchemesObeyTheoremFourOneAndTheSharperBound) {
  double nearest_paper = 0;
  double nearest_sharp = 0;
  int below_the_distance_from_1 = 0;
  EXPECT_TRUE(rc::check([&] {
    const Path x = *test::dyadic_path(3, 4);
    const int refinement = *rc::gen::element(0, 1, 3, 6);
    const Steps whole(x, {}, Merging::none);
    const double size = std::accumulate(whole.lengths().begin(), whole.lengths().end(), 0.0);
    RC_PRE(size > 0);
    const double length = *rc::gen::element(0.125, 0.01);
    const KernelSpec spec{.scale = Rational::from_double(length / size)};
    double longest = 0;
    double squares = 0;
    const Steps steps(x, spec, Merging::none);
    for (const double h : steps.lengths()) {
      longest = std::max(longest, std::ldexp(h, -refinement));
      squares += std::ldexp(h * h, -refinement);
    }
    const double paper = 16 * length * std::exp(4 * length) * longest;
    const double sharp = squares / 2 * std::cosh(2 * length);
    const double truth = certified_kernel(x, spec, 17).to_double();
    RC_ASSERT(paper < 0.5);
    const double left = scheme_value(Scheme::explicit_left, x, here(spec), refinement);
    RC_ASSERT(within({left}, {truth}, {std::min(paper, sharp)}));
    const double right = scheme_value(Scheme::implicit_right, x, here(spec), refinement);
    RC_ASSERT(within({right}, {truth}, {paper}));
    nearest_sharp = std::max(nearest_sharp, std::abs(left - truth) / sharp);
    nearest_paper = std::max(nearest_paper, std::abs(right - truth) / paper);
    below_the_distance_from_1 += paper < 1 - truth ? 1 : 0;
  }));
  std::cout << "errors reached " << nearest_paper << " of the paper's bound and " << nearest_sharp
            << " of the sharper one\n";
  EXPECT_GT(nearest_paper, 0.02);
  EXPECT_GT(nearest_sharp, 0.9);
  EXPECT_GT(below_the_distance_from_1, 0);
}

TEST_P(OnBackEnd, KernelsMatchTheSignatureSeriesWithItsTail) {
  EXPECT_TRUE(rc::check([&] {
    constexpr int level = 6;
    const KernelSpec small{.scale = Rational(1, 16)};
    const Path x = transformed(*test::dyadic_path(2, 3), small);
    const Path y = transformed(*test::dyadic_path(2, 3), small);
    const Path loop = concatenate(x, y.reversed());
    const Steps steps(loop);
    const double length = std::accumulate(steps.lengths().begin(), steps.lengths().end(), 0.0);
    const auto moments =
        contract_levels(signature(loop.exact_increments(), level),
                        [](const Word& word) { return Rational(free_moment(word)); });
    const auto products = level_inner_products(signature(x.exact_increments(), level),
                                               signature(y.exact_increments(), level));
    // The first terms left out are at most 14 L^8 / 8! and (L / 2)^14 / 7!^2, and L is below 0.6.
    const Estimate sd = kernel(x, y, here({.method = Method::diagrams}));
    RC_ASSERT(within({sd.value}, {(moments[0] - moments[2] + moments[4] - moments[6]).to_double()},
                     {sd.error() + 2 * 14 * std::pow(length, 8) / 40320}));
    const Estimate sig = kernel(x, y, here({.kind = Kind::sig}));
    RC_ASSERT(within({sig.value},
                     {std::accumulate(products.begin(), products.end(), Rational()).to_double()},
                     {sig.error() + 2 * std::pow(length / 2, 14) / 5040 / 5040 + 0x1p-53}));
  }));
}

TEST_P(OnBackEnd, GramErrorsCoverCertifiedValues) {
  EXPECT_TRUE(rc::check([&] {
    KernelSpec spec{.kind = *rc::gen::element(Kind::sd, Kind::sig),
                    .scale = *rc::gen::element(Rational(1, 1000), Rational(1), Rational(2))};
    if (*test::integer_in(0, 2) == 0) {
      spec.rbf_sigma = Rational(3, 4);
    }
    const std::vector xs{*test::dyadic_path(2, 3), *test::dyadic_path(2, 1)};
    const std::vector ys{*test::dyadic_path(2, 2)};
    const Matrix<Estimate> matrix = gram(xs, ys, here(spec), *rc::gen::element(1e-3, 1e-12));
    std::vector<double> truths;
    for (const Path& x : xs) {
      truths.push_back(certified_kernel(x, ys[0], spec, 18).to_double());
    }
    RC_ASSERT(within({matrix(0, 0).value, matrix(1, 0).value}, truths,
                     {matrix(0, 0).error(), matrix(1, 0).error()}));
  }));
}

TEST_P(OnBackEnd, SmallIntegersMatchExactly) {
  const Path x{{0, 0}, {1, 2}, {0, 3}, {2, 2}, {3, 0}, {1, 1}, {2, -1}, {0, 0}, {-2, 1}, {1, 3}};
  const double exact = exact_scheme_value(Scheme::explicit_left, x).to_double();
  for (const std::size_t points : {10, 47, 48, 49, 96, 97, 145, 1023, 1024, 1025, 2049}) {
    for (const bool wavefront : {false, true}) {
      watched.wavefront = wavefront;
      if (!wavefront || points < 200 || points == 1025) {
        EXPECT_TRUE(within({scheme_value(Scheme::explicit_left, padded_to(x, points), here())},
                           {exact}, {0}))
            << points;
      }
    }
  }
}

TEST_P(OnBackEnd, ExplicitSchemeOnALineIsACatalanSum) {
  for (const std::size_t points : {1023, 1024, 1025, 2049}) {
    const std::size_t n = points - 1;
    Rational sum;
    for (std::size_t k = 0; k < 20; ++k) {  // later terms are below 1e-37
      sum += pow(Rational(-1, n * n), static_cast<long>(k)) * catalan(k) * binomial(n, 2 * k);
    }
    const Path line = cut_to(Path{{0, 0}, {Rational(3, 5), Rational(4, 5)}}, points);
    EXPECT_TRUE(
        within({scheme_value(Scheme::explicit_left, line, here())}, {sum.to_double()}, {1e-13}));
  }
}

TEST_P(OnBackEnd, KernelsHaveNoJumpAtAnySize) {
  const Path x{{0, 0}, {Rational(1, 2), 0}, {Rational(1, 4), Rational(1, 2)}, {1, Rational(1, 4)}};
  const Path y{{0, 0}, {0, Rational(1, 2)}, {Rational(3, 4), Rational(1, 4)}};
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const double truth = certified_kernel(x, y, {.kind = kind}, 18).to_double();
    for (const std::size_t points : {12, 13, 32, 33, 34, 65, 66, 1023, 1024, 1025, 2049}) {
      // The emulator takes a minute over these, so it meets them only for the bundle.
      if (kind == Kind::sd && points > 1000 && GetParam() == "emulator" &&
          test::bundle_file() == nullptr) {
        continue;
      }
      const KernelSpec spec{.kind = kind,
                            .method = kind == Kind::sd ? Method::diagrams : Method::automatic};
      const Estimate value =
          kernel(cut_to(x, points), cut_to(y, 35), here(spec), points > 1000 ? 1e-9 : 1e-12);
      EXPECT_TRUE(within({value.value}, {truth}, {value.error()})) << points;
    }
  }
}

TEST_P(OnBackEnd, GramEntriesShareTheirPathsTriangles) {
  const std::array corners{Path{{0, 0}, {Rational(1, 2), 0}, {Rational(1, 4), Rational(1, 2)}},
                           Path{{0, 0}, {0, Rational(1, 2)}, {Rational(3, 4), Rational(1, 4)}},
                           Path{{0, 0}, {-1, Rational(1, 4)}, {0, 1}}};
  // Pairs of one size in all, which divide their panels differently, and others.
  std::vector<Path> xs;
  std::vector<Path> ys;
  for (const std::size_t points : {40, 40, 28, 3}) {
    xs.push_back(cut_to(corners[xs.size() % 3], points));
    ys.push_back(cut_to(corners[(ys.size() + 1) % 3], points));
  }
  const Matrix<Estimate> matrix = gram(xs, ys, here({.method = Method::diagrams}));
  std::vector<double> truths;
  for (std::size_t n = 0; n < 16; ++n) {
    truths.push_back(
        certified_kernel(corners[n / 4 % 3], corners[(n % 4 + 1) % 3], {}, 18).to_double());
  }
  const auto listed = [](const Matrix<double>& m) {
    return std::vector(m.entries().begin(), m.entries().end());
  };
  EXPECT_TRUE(within(listed(values(matrix)), truths, listed(errors(matrix))));
}

TEST_P(OnBackEnd, SignatureCellsOfEveryDegree) {
  const Path x{{0, 0}, {1, 0}, {Rational(1, 2), 1}};
  const Path y{{0, 0}, {0, 1}, {Rational(3, 2), Rational(1, 2)}};
  const double truth = certified_kernel(x, y, {.kind = Kind::sig}, 18).to_double();
  std::set<std::size_t> degrees;
  for (const std::size_t points : {3, 38}) {
    for (int digits = 1; digits <= 15; ++digits) {
      const Estimate value = kernel(cut_to(x, points), cut_to(y, points + 1),
                                    here({.kind = Kind::sig}), std::pow(10, -digits));
      EXPECT_TRUE(within({value.value}, {truth}, {value.error()})) << digits;
      if (const auto* job = std::get_if<device::SignatureJob>(&watched.last)) {
        degrees.insert(job->degree);
      }
    }
  }
  EXPECT_TRUE(accelerator() == nullptr || degrees.size() >= 9) << testing::PrintToString(degrees);
}

TEST_P(OnBackEnd, TablesMatchExactOnesAcrossTiles) {
  const Path x = walk(12, 2, 1);
  for (const Scheme scheme : every_scheme) {
    const Path padded = padded_to(x, 100);
    const Matrix<Rational> exact = exact_scheme_table(scheme, x);
    const auto steps_before = [](std::size_t node) {
      std::size_t count = 0;
      for (; count < 12 && count * 98 / 11 < node; ++count) {
      }
      return count;
    };
    std::vector<double> expected{exact(0, 12).to_double()};
    for (std::size_t n = 0; n < 100 * 100; ++n) {
      expected.push_back(exact(steps_before(n / 100), steps_before(n % 100)).to_double());
    }
    const Matrix<double> table = scheme_table(scheme, padded, here());
    std::vector<double> values{table(0, 99)};
    values.insert(values.end(), table.entries().begin(), table.entries().end());
    EXPECT_TRUE(within(values, expected, std::vector(expected.size(), 1e-14)));
  }
}

TEST_P(OnBackEnd, SignatureErrorsShowCancellation) {
  const Path there_and_back{{0, 0}, {4, 1}, {0, Rational(1, 64)}, {1, 1}};
  for (const Path& y : {there_and_back, Path{{0, 0}, {-4, 0}}, Path{{0, 0}, {5, 3}}}) {
    const KernelSpec spec{.kind = Kind::sig};
    const Estimate value = kernel(y, there_and_back, here(spec));
    const Estimate on_cpu = kernel(y, there_and_back, spec);
    EXPECT_STREQ(value.route, accelerator() == nullptr ? "sweep" : "sweep on the device");
    EXPECT_TRUE(within({value.value}, {certified_kernel(there_and_back, y, spec, 20).to_double()},
                       {value.error()}));
    EXPECT_NEAR(std::log(value.error() / on_cpu.error()), 0, 1) << y;
  }
  // What doubles cannot do, the CPU does in higher precision.
  const Path spike{{0, 0}, {9, 0}, {0, Rational(1, 1'000'000'000)}};
  const Estimate climbed = kernel(spike, spike, here({.kind = Kind::sig}));
  EXPECT_EQ(std::string(climbed.route).find("sweep in "), 0U);
  EXPECT_NEAR(climbed.value, certified_kernel(spike, spike, {.kind = Kind::sig}, 20).to_double(),
              1e-12);
}

// Each bound is six standard errors, which a normal mean passes all but twice in a billion times.
TEST_P(OnBackEnd, DevelopmentsHaveTheirExactMeans) {
  const Steps half(Path{{0, 0}, {Rational(3, 10), Rational(2, 5)}});
  const Steps line(Path{{0, 0}, {Rational(3, 5), Rational(4, 5)}});
  const auto expect_mean = [&](const Steps& x, const Steps& y, MatrixEnsemble ensemble,
                               double mean) {
    const SampleMean found = development_kernel(x, y, {ensemble, 4000, 7, accelerator()});
    EXPECT_LT(found.standard_error, 0.03);
    EXPECT_TRUE(within({found.mean}, {mean}, {6 * found.standard_error + 1e-13}));
  };
  // A GUE line has mean exp(-1/2N) L^(1)_{N-1}(1/N) / N.
  const double gue = std::exp(-1.0 / 6) * (3 - 1 + 1.0 / 18) / 3;
  expect_mean(line, Steps(), {Group::unitary, EntryLaw::gaussian, 3}, gue);
  expect_mean(half, half.reversed(), {Group::unitary, EntryLaw::gaussian, 3}, gue);
  expect_mean(line, Steps(), {Group::unitary, EntryLaw::rademacher, 1},
              std::cos(0.6) * std::cos(0.8));
  const auto sinc = [](double t) {
    return std::sin(t * std::numbers::sqrt3) / (t * std::numbers::sqrt3);
  };
  expect_mean(line, Steps(), {Group::unitary, EntryLaw::uniform, 1}, sinc(0.6) * sinc(0.8));
  // These are log-normal, and a short step keeps their tails light.
  const Steps quarter(Path{{0, 0}, {0, Rational(1, 4)}});
  expect_mean(quarter, quarter, {Group::real_linear, EntryLaw::gaussian, 1}, std::exp(0.125));
  expect_mean(quarter, quarter, {Group::complex_linear, EntryLaw::gaussian, 1}, std::exp(0.0625));
  const Steps bent(walk(5, 2, 3));
  expect_mean(bent, bent, {Group::unitary, EntryLaw::uniform, 2}, 1);
}

TEST_P(OnBackEnd, ClaimsAboutDoublesHold) {
  const auto claims = proofs::select_claims({"sd-truncation", "sig-doubles", "convergence-orders"});
  for (const auto& result :
       proofs::verify(claims, proofs::Depth::quick, {},
                      accelerator() == nullptr ? nullptr : watched.inner.get())) {
    EXPECT_EQ(result.status, proofs::Status::holds) << result.claim.id << ": " << result.problem;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, OnBackEnd, testing::Values("cpu", "emulator", "cuda"),
                         [](const auto& info) { return info.param; });

TEST(Emulator, SplitsBatchesToFitItsMemory) {
  std::vector<Path> paths;
  for (const std::size_t steps : {3, 25, 26, 1, 24, 40}) {
    paths.push_back(walk(steps, 3, steps));
  }
  const auto roomy = gpu::open_emulator(1U << 30);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const auto tight = gpu::open_emulator(kind == Kind::sd ? 2'500'000 : 80'000);
    const auto whole = gram(paths, {.kind = kind, .accelerator = roomy.get()});
    const auto split = gram(paths, {.kind = kind, .accelerator = tight.get()});
    const auto on_cpu = gram(paths, {.kind = kind});
    for (std::size_t n = 0; n < whole.entries().size(); ++n) {
      const Estimate& entry = whole.entries()[n];
      EXPECT_EQ(entry.value, split.entries()[n].value);
      EXPECT_NEAR(entry.value, on_cpu.entries()[n].value,
                  entry.error() + on_cpu.entries()[n].error());
    }
  }
  const auto tight = gpu::open_emulator(10'000);
  const auto mean = [&](Accelerator* where) {
    return development_kernel(Steps(paths[0]), Steps(), {{.dimension = 4}, 20, 1, where}).mean;
  };
  EXPECT_EQ(mean(roomy.get()), mean(tight.get()));
  EXPECT_THROW((void)kernel(paths[1], {.accelerator = tight.get()}), LimitError);
}

TEST(Emulator, DenseSchemesMatchTheCpu) {
  const auto emulator = gpu::open_emulator(1U << 30);
  const std::vector xs{walk(150, 3, 1), walk(47, 3, 2), walk(96, 3, 3)};
  const std::vector ys{walk(9, 3, 4), walk(1, 3, 5), walk(60, 3, 6)};
  for (const Scheme scheme : every_scheme) {
    const auto expected = scheme_values(scheme, xs, ys, {.rbf_sigma = 1});
    const auto values =
        scheme_values(scheme, xs, ys, {.rbf_sigma = 1, .accelerator = emulator.get()});
    for (std::size_t k = 0; k < xs.size(); ++k) {
      EXPECT_NEAR(values[k], expected[k], 1e-13);
    }
  }
}

TEST(Emulator, NothingFallsBackToTheCpu) {
  const auto emulator = gpu::open_emulator(1U << 20);
  const Path x = walk(3, 2, 1);
  const KernelSpec spec{.accelerator = emulator.get()};
  const KernelSpec fock{.method = Method::fock, .accelerator = emulator.get()};
  EXPECT_THROW((void)certified_kernel(x, spec, 10), LimitError);
  EXPECT_THROW((void)level_terms(x, spec, 4), LimitError);
  EXPECT_THROW((void)exact_scheme_value(Scheme::explicit_left, x, spec), LimitError);
  EXPECT_THROW((void)kernel(x, fock), LimitError);
  EXPECT_THROW((void)vector_kernel(Steps(x), Steps(), {.accelerator = emulator.get()}), LimitError);
}

}  // namespace
}  // namespace freesig
