#include <exception>

#include "freesig/numerics/symbolic.hpp"
#include "freesig/oracle/check.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

/// Carries KeyboardInterrupt past the oracle, which takes a std::exception for a finding.
struct Interruption {
  std::exception_ptr cause;
};

/// The transforms that a request asks for, as keyword arguments.
nb::dict keywords_of(const oracle::Request& request) {
  const KernelSpec& spec = request.spec;
  nb::dict keywords;
  if (spec.scale != 1) {
    keywords["scale"] = spec.scale.to_double();
  }
  if (spec.add_time) {
    keywords["add_time"] = true;
  }
  if (spec.lead_lag) {
    keywords["lead_lag"] = true;
  }
  if (spec.level) {
    keywords["level"] = *spec.level;
  }
  if (request.quantity == oracle::Quantity::scheme) {
    keywords["scheme"] = symbolic::to_string(request.scheme);
    keywords["refine"] = request.refinement;
  }
  if (spec.rbf_sigma && spec.lift) {
    keywords["lift"] = request.lift_name;
    keywords["lift_sigma"] = spec.rbf_sigma->to_double();
  } else if (spec.rbf_sigma && request.rbf_as_denominator) {
    keywords["rbf_denominator"] = (*spec.rbf_sigma * *spec.rbf_sigma * 2).to_double();
  } else if (spec.rbf_sigma) {
    keywords["rbf"] = spec.rbf_sigma->to_double();
  }
  return keywords;
}

/// `answer` returns an outcome ("values", "unsupported" or "error") and its texts.
oracle::Reply ask_python(const nb::callable& answer, const oracle::Request& request) {
  std::string outcome;
  std::vector<std::string> texts;
  with_gil([&] {
    std::tie(outcome, texts) = nb::cast<std::pair<std::string, std::vector<std::string>>>(
        answer(to_string(request.quantity), to_arrays(request.xs), to_arrays(request.ys),
               keywords_of(request)));
  });
  if (outcome == "unsupported") {
    return {.unsupported = true, .reason = texts.at(0)};
  }
  if (outcome == "error") {
    return {.incidents = {{oracle::Mishap::error, texts.at(0)}}};
  }
  oracle::Reply reply;
  for (const std::string& text : texts) {
    reply.values.push_back(oracle::Value::parse(text));
  }
  return reply;
}

using Names = std::vector<std::string>;

void make_oracle_settings(oracle::Settings* settings, std::string_view kind, double tolerance,
                          std::optional<double> order, const Names& extras, std::uint64_t seed,
                          std::optional<std::size_t> max_points, bool require_all,
                          double shrink_seconds, std::string_view precision, const Names& only,
                          const Names& without, const std::optional<Sample>& data) {
  std::vector<oracle::Points> paths;
  for (const Path& path : data ? to_paths(*data) : std::vector<Path>()) {
    paths.push_back(path.rounded_points());
  }
  new (settings) oracle::Settings{.kind = parse_kind(kind),
                                  .tolerance = tolerance,
                                  .order = order,
                                  .extras = oracle::parse_extras(extras, parse_kind(kind)),
                                  .seed = seed,
                                  .max_points = max_points,
                                  .require_all = require_all,
                                  .shrink_seconds = shrink_seconds,
                                  .precision = oracle::parse_arithmetic(precision),
                                  .only = only,
                                  .without = without,
                                  .data = std::move(paths)};
}

std::tuple<bool, std::string, std::string> check_python(const nb::callable& answer,
                                                        oracle::Settings settings, const Run& run) {
  const auto implementation = [&](const oracle::Request& request) {
    try {
      return ask_python(answer, request);
    } catch (const nb::python_error&) {
      throw Interruption{std::current_exception()};  // NOLINT(hicpp-exception-baseclass)
    }
  };
  try {
    const oracle::Report report = run([&](const Control& control) {
      settings.control = control;
      return oracle::check(implementation, settings);
    });
    return {report.passed(), to_text(report), to_json(report)};
  } catch (const Interruption& interruption) {
    std::rethrow_exception(interruption.cause);
  }
}

}  // namespace

void bind_oracle(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<oracle::Settings>(module, "OracleSettings")
      .def("__init__", make_oracle_settings, "kind"_a, "tol"_a, "order"_a.none(), "extras"_a,
           "seed"_a, "max_points"_a.none(), "require_all"_a, "shrink_seconds"_a, "precision"_a,
           "only"_a, "without"_a, "data"_a.none());
  module.def("check", check_python, "answer"_a, "settings"_a, "run"_a);
}

}  // namespace freesig::python
