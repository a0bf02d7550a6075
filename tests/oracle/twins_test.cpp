// A broken twin of each request beyond the whole kernel, and the diagnosis that it must get.
#include <gmock/gmock.h>

#include <string>

#include "freesig/tests/oracle/solvers.hpp"

namespace freesig::oracle {
namespace {

using Answer = std::function<Reply(Request)>;
using Rows = RowSolver<double>;

struct Twin {
  std::string name;
  std::vector<std::string> classes;
  Answer answer;
  std::string diagnosis;
  Kind kind = Kind::sig;
  std::optional<double> order{};
};

void PrintTo(const Twin& twin, std::ostream* out) { *out << twin.name; }

Reply right_reply(const Request& request) {
  return request.is_row() ? Rows{}(request) : own_reply(request, 1e-12, {.threads = 1});
}

Answer asking(const std::function<void(Request&)>& change, const Answer& solver = right_reply) {
  return [=](Request request) {
    change(request);
    return solver(request);
  };
}

Answer replying(const std::function<void(std::vector<Value>&, const Request&)>& change,
                const Answer& solver = right_reply) {
  return [=](const Request& request) {
    Reply reply = solver(request);
    if (!reply.unsupported) {
      change(reply.values, request);
    }
    return reply;
  };
}

Reply from_the_wrong_side(Request request) {
  request.xs = {scaled(backwards(request.x()), -1)};
  return right_reply(request);
}

Reply without_area(Request request) {
  request.xs = {stacked(slice(request.x(), 0, 1), slice(backwards(request.x()), 0, 1))};
  return right_reply(request);
}

std::vector<Twin> row_twins() {
  const Answer no_scalar = replying([](auto& values, auto&) { values.erase(values.begin()); });
  const auto as_form = [](Quantity form) { return asking([=](Request& r) { r.quantity = form; }); };
  return {
      {"word_order", {"signature"}, from_the_wrong_side, "word order is reversed"},
      {"no_factorial",
       {"signature"},
       Rows{.has_factorials = false},
       "step's exponential needs 1/m!"},
      {"euler", {"signature"}, Rows{.order = 1}, "iterated sums"},
      {"no_scalar", {"signature"}, no_scalar, "scalar term is left out"},
      {"no_area", {"signature"}, without_area, "area is lost"},
      {"level_short",
       {"signature"},
       asking([](Request& r) { --*r.spec.level; }, [](const Request& r) { return own_reply(r); }),
       "one level early"},
      {"log_scalar",
       {"log-signature"},
       replying([](auto& values, auto&) { values[0] = {1}; }),
       "scalar term is 1, not 0"},
      {"log_no_scalar", {"log-signature"}, no_scalar, "scalar term is left out"},
      {"log_no_area", {"log-signature"}, without_area, "area is lost"},
      {"log_no_factorial",
       {"log-signature"},
       Rows{.has_factorials = false},
       "factorial is missing"},
      {"log_compressed", {"log-signature"}, as_form(Quantity::lyndon), "--with lyndon"},
      {"lyndon_sign", {"lyndon"}, from_the_wrong_side, "the other sign"},
      {"lyndon_no_area", {"lyndon"}, without_area, "area is lost"},
      {"lyndon_as_words", {"lyndon"}, as_form(Quantity::lyndon_words), "at the Lyndon words"},
      {"words_as_lyndon", {"lyndon-words"}, as_form(Quantity::lyndon), "basis of Lyndon brackets"},
      // In two channels to level 4, the Hall set is [2,[1,2]], [2,[1,[1,2]]] and [2,[2,[1,2]]].
      {"hall",
       {"lyndon"},
       [](const Request& r) {
         if (r.x().columns() != 2 || r.spec.level > 4) {
           return Reply{.unsupported = true};
         }
         Reply reply = right_reply(r);
         for (std::size_t k = 4; k < reply.values.size(); k += 2) {
           reply.values[k].nearest *= -1;
         }
         return reply;
       },
       "Hall basis"},
      {"time_first",
       {"signature", "add-time"},
       asking([](Request& r) {
         if (r.is_row() && std::exchange(r.spec.add_time, false)) {
           const Points x = r.x();
           r.xs = {tabulated(x.rows(), x.columns() + 1, [&](auto i, auto c) {
             return c == 0 ? double(i) / std::max(1.0, double(x.rows()) - 1) : x(i, c - 1);
           })};
         }
       }),
       "time is the first channel"}};
}

std::vector<Twin> kernel_twins() {
  const auto lifted_by = [](const char* name) { return [=](Request& r) { r.choose_lift(name); }; };
  const auto widened = [](double factor) {
    return [=](Request& r) {
      if (r.spec.rbf_sigma) {
        *r.spec.rbf_sigma *= Rational::from_double(factor);
      }
    };
  };
  const auto swap_paths = [](Request& r) { std::swap(r.xs, r.ys); };
  const Solver<double> second{2};
  return {
      {"level_ignored",
       {"level"},
       asking([](Request& r) { r.spec.level.reset(); }),
       "level is ignored"},
      {"level_early", {"level"}, asking([](Request& r) { --*r.spec.level; }), "one level early"},
      {"level_no_scalar",
       {"level"},
       replying([](auto& v, auto&) { --v[0].nearest; }),
       "level 0 is left out"},
      {"level_sums", {"level"}, Solver<double>{1}, "iterated sums"},
      {"level_pairs",
       {"level"},
       asking([](Request& r) { *r.spec.level *= 2; }),
       "counts pairs",
       Kind::sd},
      {"grid_transposed", {"prefixes"}, asking(swap_paths), "grid is transposed"},
      {"grid_of_suffixes",
       {"prefixes"},
       asking([](Request& r) { r.change_paths(backwards); }),
       "from the paths' ends"},
      {"grid_border",
       {"prefixes"},
       replying([](auto& values, const Request& r) {
         for (std::size_t k = 0; k < values.size(); ++k) {
           values[k] = k < r.y().rows() || k % r.y().rows() == 0 ? Value{1} : values[k];
         }
       }),
       "first row and column are 1",
       Kind::sd},
      {"matern12_is_rbf", {"matern12"}, asking(lifted_by("rbf")), "lift is rbf"},
      {"matern32_no_root", {"matern32"}, asking(widened(std::sqrt(3))), "too small by sqrt(3)"},
      {"matern52_is_32", {"matern52"}, asking(lifted_by("matern32")), "lift is matern32", Kind::sd},
      {"rbf_from_origin",
       {"rbf"},
       asking([](Request& r) { r.change_paths(from_origin); }),
       "start at the origin"},
      {"rq_no_two", {"rq"}, asking(widened(std::sqrt(0.5))), "too large by sqrt(2)"},
      {"explicit_is_implicit",
       {"explicit-scheme"},
       asking([](Request& r) { r.scheme = Scheme::implicit_right; }),
       "the implicit scheme",
       Kind::sd,
       1},
      {"implicit_as_printed",
       {"implicit-scheme"},
       [](const Request& r) {
         const Request cut = refined(r, std::size_t{1} << r.refinement);
         return Reply{{{eq47_as_printed(cut.x(), cut.y())}}};
       },
       "eq 47 as printed",
       Kind::sd},
      {"trapezoid_unrefined",
       {"trapezoid-scheme"},
       asking([](Request& r) { r.refinement = 0; }),
       "refinement is ignored",
       Kind::sd},
      // A claimed order hides no fault.
      {"order_2_transposed", {"gram"}, asking(swap_paths, second), "transposed", Kind::sig, 2},
      {"order_2_grid", {"prefixes"}, asking(swap_paths, second), "transposed", Kind::sig, 2},
      {"order_2_rbf",
       {"rbf"},
       asking(widened(std::sqrt(0.5)), second),
       "exp(-r^2 / w^2)",
       Kind::sig,
       2},
      {"order_2_lift", {"matern32"}, asking(widened(std::sqrt(3)), second), "sqrt(3)", Kind::sd, 2},
      {"order_1_scale",
       {"scale"},
       asking([](Request& r) { r.spec.scale = 1; }, Solver<double>{1}),
       "scale is ignored",
       Kind::sd,
       1},
      {"order_2_gradient",
       {"gradient"},
       replying([](auto& values,
                   auto&) { std::ranges::for_each(values, [](Value& v) { v.nearest /= 2; }); },
                second),
       "derivative is halved",
       Kind::sig,
       2},
      {"order_2_bias",
       {"mmd"},
       replying([](auto& v, auto&) { v[0].nearest += 1e-3; }, second),
       "off by the constant 0.001",
       Kind::sig,
       2}};
}

class BrokenTwin : public testing::TestWithParam<Twin> {};

TEST_P(BrokenTwin, FailsWithTheRightDiagnosis) {
  const Twin& twin = GetParam();
  Settings settings{
      .kind = twin.kind, .order = twin.order, .shrink_seconds = 0.05, .only = twin.classes};
  const Report report = check(twin.answer, settings);
  EXPECT_THAT(report.diagnoses, testing::ElementsAre(testing::HasSubstr(twin.diagnosis)))
      << to_text(report);
  settings.only.clear();
  EXPECT_FALSE(replay(twin.answer, report.reproducer, "", settings).passed());
  EXPECT_TRUE(replay(right_reply, report.reproducer, "", settings).passed());
}

INSTANTIATE_TEST_SUITE_P(Rows, BrokenTwin, testing::ValuesIn(row_twins()));
INSTANTIATE_TEST_SUITE_P(Kernels, BrokenTwin, testing::ValuesIn(kernel_twins()));

}  // namespace
}  // namespace freesig::oracle
