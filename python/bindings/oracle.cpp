#include <array>
#include <exception>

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
  if (spec.rbf_sigma && request.rbf_as_denominator) {
    keywords["rbf_denominator"] = (*spec.rbf_sigma * *spec.rbf_sigma * 2).to_double();
  } else if (spec.rbf_sigma) {
    keywords["rbf"] = spec.rbf_sigma->to_double();
  }
  return keywords;
}

/// `answer` returns an outcome ("values", "unsupported" or "error") and its texts.
oracle::Reply ask_python(const nb::callable& answer, const oracle::Request& request) {
  static constexpr std::array quantities{"kernel", "gram", "mmd", "gradient"};
  std::string outcome;
  std::vector<std::string> texts;
  with_gil([&] {
    std::tie(outcome, texts) = nb::cast<std::pair<std::string, std::vector<std::string>>>(
        answer(quantities.at(static_cast<std::size_t>(request.quantity)), to_arrays(request.xs),
               to_arrays(request.ys), keywords_of(request)));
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

std::tuple<bool, std::string, std::string> check_python(
    const nb::callable& answer, std::string_view kind, double tolerance,
    std::optional<double> order, const std::vector<std::string>& extras, std::uint64_t seed,
    std::optional<std::size_t> max_points, bool require_all, double shrink_seconds,
    const Run& run) {
  const auto implementation = [&](const oracle::Request& request) {
    try {
      return ask_python(answer, request);
    } catch (const nb::python_error&) {
      throw Interruption{std::current_exception()};  // NOLINT(hicpp-exception-baseclass)
    }
  };
  try {
    const oracle::Report report = run([&](const Control& control) {
      return oracle::check(implementation,
                           {parse_kind(kind), tolerance, order, oracle::parse_extras(extras), seed,
                            max_points, require_all, shrink_seconds, control});
    });
    return {report.passed(), to_text(report), to_json(report)};
  } catch (const Interruption& interruption) {
    std::rethrow_exception(interruption.cause);
  }
}

}  // namespace

void bind_oracle(nb::module_& module) {
  using namespace nb::literals;
  module.def("check", check_python, "answer"_a, "kind"_a, "tol"_a, "order"_a.none(), "extras"_a,
             "seed"_a, "max_points"_a.none(), "require_all"_a, "shrink_seconds"_a, "run"_a);
}

}  // namespace freesig::python
