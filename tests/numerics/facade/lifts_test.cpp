#include "freesig/numerics/lifts.hpp"

#include <gmock/gmock.h>

#include <array>
#include <numeric>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/lift.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"

namespace freesig::test {
namespace {

constexpr std::array lift_names{"matern12", "matern32", "matern52", "rq", "rq0.05", "rq1e5"};

/// From far below a step to far above a path, so that differences of the kernel cancel.
void draw_lift(Setting& setting) {
  AwkwardMaker& make = setting.make;
  setting.spec.method = Method::automatic;
  setting.spec.lift = parse_lift(lift_names[make.below(lift_names.size())]);
  setting.spec.rbf_sigma =
      Rational::from_double(make.log_uniform(0.3, make.below(4) == 0 ? 1e9 : 30));
}

template <class Entry>
std::shared_ptr<const Lift> lift_from(const Entry& entry) {
  return function_lift([entry](const Matrix<double>& p, const Matrix<double>& q) {
    Matrix<double> k(p.rows(), q.rows());
    for (std::size_t n = 0; n < k.entries().size(); ++n) {
      k.data()[n] = entry(p.row(n / q.rows()), q.row(n % q.rows()));
    }
    return k;
  });
}

double dot_of(std::span<const double> p, std::span<const double> q) {
  return std::inner_product(p.begin(), p.end(), q.begin(), 0.0);
}

TEST(Lifts, HaveTheTextbookValues) {
  const double r = 0.7;
  const double a = std::sqrt(3) * r;
  const double b = std::sqrt(5) * r;
  const std::array<double, 6> values{std::exp(-r),
                                     (1 + a) * std::exp(-a),
                                     (1 + b + 5 * r * r / 3) * std::exp(-b),
                                     1 / (1 + r * r / 2),
                                     std::pow(1 + r * r / 0.1, -0.05),
                                     std::exp(-1e5 * std::log1p(r * r / 2e5))};
  const Path step{{0}, {Rational(7, 5)}};
  for (std::size_t k = 0; k < values.size(); ++k) {
    const KernelSpec spec{.kind = Kind::sig, .rbf_sigma = 2, .lift = parse_lift(lift_names[k])};
    EXPECT_NEAR(certified_kernel(step, step, spec, 40).to_double(),
                std::cyl_bessel_i(0, 2 * std::sqrt(2 - 2 * values[k])), 1e-14);
    for (const double distance : {1e-13, 1e-5, 0.3, 1.1, 4.0, 1e3}) {
      EXPECT_NEAR(spec.lift->chord(distance) / spec.lift->Lift::chord(distance), 1, 1e-15);
      EXPECT_GE(spec.lift->stretch(distance), spec.lift->Lift::stretch(distance) * (1 - 1e-15));
    }
  }
}

TEST(Lifts, KeepThePromiseForKernels) {
  for_each_setting<Ledger>(draws(120), [](Setting& setting, Ledger& ledger) {
    draw_lift(setting);
    const Path x = setting.path(40);
    const Path y = setting.make.below(4) == 0 ? x : setting.path(40);
    const Ball truth = setting.truth(x, y);
    ledger.check(setting, kernel(x, y, setting.spec, setting.tolerance, one_thread), truth,
                 abs(truth));
    EXPECT_TRUE(certified_kernel(x, y, setting.spec, 15, one_thread).overlaps(truth));
  });
}

TEST(Lifts, KeepThePromiseForGradients) {
  for_each_setting<Ledger>(draws(60), [](Setting& setting, Ledger& ledger) {
    draw_lift(setting);
    const Path x = setting.path(16);
    const Path y = setting.make.below(4) == 0 ? x : setting.path(16);
    Gradient found;
    try {
      found = gradient(x, y, setting.spec, setting.tolerance, one_thread);
    } catch (const LimitError&) {
      const auto stretch = [&](const Path& path) { return Steps(path, setting.spec).stretch(); };
      EXPECT_GT(std::max(stretch(x), stretch(y)), 1e3);
      return;
    }
    const std::size_t point = setting.make.below(x.points());
    // At a kink this is the mean of the two slopes.
    const Ball truth =
        slope_of(x, point, 0, [&](const Path& moved) { return setting.truth(moved, y, 45); });
    const double unit =
        std::max(1.0, std::abs(found.kernel.value)) / setting.spec.rbf_sigma->to_double();
    ledger.check(setting, {found.x(point, 0), found.error, 0, found.kernel.route}, truth,
                 Ball(std::max({unit, steepest(found.x), steepest(found.y)})));
  });
}

TEST(Lifts, AFunctionKeepsThePromise) {
  const auto laplace = lift_from([](std::span<const double> p, std::span<const double> q) {
    return std::exp(
        -std::sqrt(std::transform_reduce(p.begin(), p.end(), q.begin(), 0.0, std::plus<>(),
                                         [](double a, double b) { return (a - b) * (a - b); })));
  });
  int solved = 0;
  const int count = draws(80);
  for_each_setting<Ledger>(count, [&](Setting& setting, Ledger& ledger) {
    // The linear kernel has large values, whose differences cancel.
    const bool is_linear = !setting.spec.rbf_sigma;
    KernelSpec& spec = setting.spec;
    spec = {.kind = spec.kind, .scale = is_linear ? Rational(1, 8) : 1, .add_time = spec.add_time};
    KernelSpec opaque = spec;
    opaque.rbf_sigma = 1;
    opaque.lift = is_linear ? lift_from(dot_of) : laplace;
    if (!is_linear) {
      spec.rbf_sigma = 1;
      spec.lift = matern(Rational(1, 2));
    }
    const Path x = setting.path(40);
    const Path y = setting.path(40);
    const Ball truth = setting.truth(x, y);
    try {
      ledger.check(setting, kernel(x, y, opaque, setting.tolerance), truth, abs(truth));
      ++solved;
    } catch (const LimitError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("has only doubles"));
    }
  });
  EXPECT_GT(solved, count * 8 / 10);
}

TEST(Lifts, NameWhatTheyRefuse) {
  const std::vector<Path> paths = ragged_sample(2, 4, 2, 1);
  const auto message = [](const auto& call) -> std::string {
    try {
      (void)call();
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  const auto with = [&](const auto& entry) {
    return message([&] { return gram(paths, {.rbf_sigma = 1, .lift = lift_from(entry)}); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(with([](auto p, auto q) { return -dot_of(p, q); }), HasSubstr("positive definite"));
  EXPECT_THAT(with([](auto p, auto q) { return dot_of(p, q) + p[0]; }), HasSubstr("symmetric"));
  EXPECT_THAT(with([](auto, auto) { return HUGE_VAL; }), HasSubstr("not finite"));
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const KernelSpec spec{.kind = kind, .rbf_sigma = 1, .lift = lift_from(dot_of)};
    EXPECT_THAT(message([&] { return gradient(paths[0], paths[1], spec); }),
                HasSubstr("no gradients"));
    EXPECT_THAT(message([&] { return certified_kernel(paths[0], paths[1], spec, 5); }),
                HasSubstr("no certified digits"));
  }
  EXPECT_THAT(message([] { return matern(2); }), HasSubstr("nu"));
  EXPECT_THAT(message([] { return parse_lift("rq0"); }), HasSubstr("alpha"));
  EXPECT_THAT(message([] { return parse_lift("cauchy"); }), HasSubstr("matern32"));
  EXPECT_THAT(message([&] { return gram(paths, {.lift = rational_quadratic()}); }),
              HasSubstr("width"));
}

}  // namespace
}  // namespace freesig::test
