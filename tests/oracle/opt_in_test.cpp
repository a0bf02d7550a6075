// Faults in the transforms, Gram matrices, MMDs and gradients, which are judged on request.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <string>
#include <utility>

#include "freesig/numerics/statistics.hpp"
#include "freesig/tests/oracle/implementations.hpp"

namespace freesig::oracle {
namespace {

using testing::HasSubstr;

std::string diagnosis_of(const std::string& extra, const std::function<Reply(Request)>& answer) {
  const auto with_plain_pairs_right = [&](const Request& request) {
    return request.is_plain() ? from_pairs(sig)(request) : answer(request);
  };
  const Report report =
      check(with_plain_pairs_right,
            {.kind = Kind::sig, .extras = parse_extras({extra}), .max_points = 6});
  return report.passed() ? "passed" : report.findings[0].diagnosis;
}

TEST(OptIn, OtherConventionsAreNamed) {
  EXPECT_THAT(diagnosis_of("rbf",
                           [](Request r) {
                             r.spec.rbf_sigma = Rational::from_double(
                                 std::sqrt(r.spec.rbf_sigma->to_double() / 2));
                             return own_reply(r);
                           }),
              HasSubstr("exp(-r^2 / w)"));
  EXPECT_THAT(diagnosis_of("scale",
                           [](Request r) {
                             r.spec.scale =
                                 Rational::from_double(std::sqrt(r.spec.scale.to_double()));
                             return own_reply(r);
                           }),
              HasSubstr("multiplies inner products"));
  EXPECT_THAT(diagnosis_of("lead-lag",
                           [](Request r) {
                             r.spec.lead_lag = false;
                             return own_reply(r);
                           }),
              HasSubstr("left out"));
  EXPECT_THAT(diagnosis_of("gram",
                           [](Request r) {
                             std::swap(r.xs, r.ys);
                             return own_reply(r);
                           }),
              HasSubstr("transposed"));
  EXPECT_THAT(
      diagnosis_of("mmd",
                   [](const Request& r) {
                     const std::vector<Path> xs(r.xs.begin(), r.xs.end());
                     const std::vector<Path> ys(r.ys.begin(), r.ys.end());
                     return Reply{{{mmd2(xs, ys, r.spec, {.estimator = Estimator::biased}).value}}};
                   }),
      HasSubstr("biased estimator"));
}

TEST(OptIn, SubtleFaultsFail) {
  EXPECT_THAT(diagnosis_of("gram",
                           [](const Request& r) {
                             Reply reply = own_reply(r);
                             reply.values[0].nearest -= 1e-7;
                             return reply;
                           }),
              HasSubstr("not those of a kernel"));
  EXPECT_THAT(diagnosis_of("gradient",
                           [](const Request& r) {
                             Reply reply = own_reply(r);
                             reply.values.back().nearest *= r.xs == r.ys ? 1.001 : 1;
                             return reply;
                           }),
              HasSubstr("derivative"));
}

}  // namespace
}  // namespace freesig::oracle
