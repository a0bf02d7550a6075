#include "freesig/oracle/verdict/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "freesig/core/error.hpp"
#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

constexpr std::size_t most_symptoms = 12;
constexpr double largest_residual = 0.02;
constexpr double largest_coincidence = 1e-5;
constexpr std::size_t most_numbers_to_explain = 2000;
constexpr double no_fit = std::numeric_limits<double>::infinity();

std::size_t point_count(const Request& request) {
  return request.xs.size() * request.x().rows() + request.ys.size() * request.y().rows();
}

Prediction prediction(const Hypothesis& hypothesis, Symptom& symptom) {
  try {
    return hypothesis.predict(symptom);
  } catch (const Error&) {
    return {};  // The fault would have given no number here.
  }
}

double answer_gap(const Prediction& a, const Prediction& b) {
  double gap = a.size() == b.size() ? 0 : no_fit;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    gap = std::max(gap, std::isnan(difference) ? no_fit : difference);
  }
  return gap;
}

double answer_size(const Prediction& answer) {
  return std::max(1.0, answer_gap(answer, Prediction(answer.size())));
}

/// An answer of the wrong length has no error to be measured against.
double error_of(const Symptom& symptom) {
  return symptom.observed.size() == symptom.expected.size()
             ? answer_gap(symptom.observed, symptom.expected)
             : 0.01 * answer_size(symptom.observed);
}

/// Many cases share a true value, such as the rungs of a ladder, and count as one witness. Many
/// faults turn one whole number into another, so it takes three such cases to make one.
std::size_t witness_count(const std::vector<Symptom>& symptoms) {
  std::set<float> values;
  for (const Symptom& symptom : symptoms) {
    const double error = error_of(symptom);
    for (std::size_t i = 0; i < symptom.expected.size(); ++i) {
      const bool is_wrong = symptom.observed.size() != symptom.expected.size() ||
                            std::abs(symptom.observed[i] - symptom.expected[i]) > 0.2 * error;
      if (is_wrong && symptom.expected[i] != std::round(symptom.expected[i])) {
        values.insert(static_cast<float>(std::clamp(symptom.expected[i], -1e38, 1e38)));
      }
    }
  }
  return std::max(values.size(), symptoms.size() / 3);
}

// Whether the fault would have spoilt over a quarter of these answers, which were right.
bool is_refuted(const Hypothesis& hypothesis, std::vector<Symptom>& right, double tolerance) {
  const auto spoilt = [&](Symptom& answer) {
    const Prediction predicted = prediction(hypothesis, answer);
    return !predicted.empty() &&
           answer_gap(predicted, answer.observed) >
               error_of(answer) + std::max(10 * tolerance, 1e-9) * answer_size(answer.expected);
  };
  return !hypothesis.is_partial &&
         4 * static_cast<std::size_t>(std::ranges::count_if(right, spoilt)) > right.size();
}

// A typical residual, as a share of the error, plus a penalty for each symptom left unexplained.
double misfit(const Hypothesis& hypothesis, std::vector<Symptom>& symptoms) {
  std::vector<double> residuals;
  std::vector<Symptom> explained;
  for (Symptom& symptom : symptoms) {
    if (const Prediction predicted = prediction(hypothesis, symptom); !predicted.empty()) {
      const double residual = answer_gap(symptom.observed, predicted) / error_of(symptom);
      residuals.push_back(residual <= largest_residual ? residual : no_fit);
      if (residual <= largest_residual) {
        explained.push_back(symptom);
      } else if (4 * (residuals.size() - explained.size()) > symptoms.size()) {
        return no_fit;
      }
    }
  }
  const std::size_t hits = explained.size();
  const std::size_t misses = residuals.size() - hits;
  if (residuals.size() < std::min<std::size_t>(symptoms.size(), 2) ||
      4 * misses > residuals.size()) {
    return no_fit;
  }
  std::ranges::sort(residuals);
  // Among a hundred faults, one may well come within 2% of one or two numbers.
  const double typical = residuals[hits * 3 / 4];
  return std::pow(typical, static_cast<double>(witness_count(explained))) > largest_coincidence
             ? no_fit
             : typical + static_cast<double>(misses) / static_cast<double>(hits);
}

// Faults with a free constant, which the first symptom fixes. The others must then agree.
std::vector<Hypothesis> fitted_hypotheses(const Symptom& first) {
  const double offset = first.observed.back() - first.expected.back();
  const double factor = first.observed.back() / first.expected.back();
  return {
      of_each_value(fmt::format("the answers are off by the constant {:.3g}", offset),
                    [=](double value) { return value + offset; }),
      of_each_value(fmt::format("the answers are multiplied by the constant 1 {:+.3g}", factor - 1),
                    [=](double value) { return value * factor; })};
}

/// Near-duplicates cannot tell an offset from a factor, or either from anything else.
bool is_varied(const std::vector<Symptom>& symptoms) {
  std::set<double> tenths;
  for (const Symptom& symptom : symptoms) {
    tenths.insert(std::round(10 * symptom.expected.back()));
  }
  return tenths.size() >= 3;
}

struct Trait {
  std::string_view name;
  double (*measure)(const Observation&);
  /// A count may be at fault at one value. Any other measure is so only beyond a threshold.
  bool is_count = false;
};

double shortest_step(const Points& path) {
  double shortest = no_fit;
  for (std::size_t i = 1; i < path.rows(); ++i) {
    shortest = std::min(shortest, longest_step(slice(path, i - 1, i + 1)));
  }
  return shortest;
}

double largest_coordinate(const Points& path) {
  const auto [low, high] = std::ranges::minmax(path.entries());
  return std::max(-low, high);
}

double surplus_points(const Observation& seen) {
  return static_cast<double>(seen.request().x().rows()) -
         static_cast<double>(seen.request().y().rows());
}

const std::initializer_list<Trait> traits{
    {"the number of channels",
     [](const Observation& o) { return static_cast<double>(o.request().x().columns()); }, true},
    {"the number of points in the longer path",
     [](const Observation& o) { return static_cast<double>(o.request().longest()); }, true},
    {"the number of points in the shorter path",
     [](const Observation& o) {
       return static_cast<double>(std::min(o.request().x().rows(), o.request().y().rows()));
     },
     true},
    {"the number of points in x",
     [](const Observation& o) { return static_cast<double>(o.request().x().rows()); }, true},
    {"the number of points in y",
     [](const Observation& o) { return static_cast<double>(o.request().y().rows()); }, true},
    {"the number of points in x less that in y", surplus_points, true},
    {"the difference between the paths' numbers of points",
     [](const Observation& o) { return std::abs(surplus_points(o)); }, true},
    {"the size of the true value",
     [](const Observation& o) { return std::abs(o.expected().nearest); }},
    {"the true value", [](const Observation& o) { return o.expected().nearest; }},
    {"the longest step",
     [](const Observation& o) {
       return std::max(longest_step(o.request().x()), longest_step(o.request().y()));
     }},
    {"the product of the two paths' longest steps",
     [](const Observation& o) {
       return longest_step(o.request().x()) * longest_step(o.request().y());
     }},
    {"the shortest step",
     [](const Observation& o) {
       return std::min(shortest_step(o.request().x()), shortest_step(o.request().y()));
     }},
    {"the largest coordinate", [](const Observation& o) {
       return std::max(largest_coordinate(o.request().x()), largest_coordinate(o.request().y()));
     }}};

/// A trait's values on some cases, in order. Those that share it and their true value are one.
std::vector<double> distinct_measures(const Trait& trait,
                                      const std::vector<const Observation*>& cases) {
  std::set<std::pair<double, double>> seen;
  for (const Observation* item : cases) {
    seen.emplace(trait.measure(*item), item->expected().nearest);
  }
  std::vector<double> measures(seen.size());
  std::ranges::transform(seen, measures.begin(), [](const auto& pair) { return pair.first; });
  return measures;
}

struct TraitRange {
  double low;
  double high;

  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  [[nodiscard]] double count(const std::vector<double>& values) const {
    return static_cast<double>(
        std::ranges::count_if(values, [&](double v) { return contains(v); }));
  }
  [[nodiscard]] std::string text() const {
    if (low == high) {
      return fmt::format("{:.5g}", low);
    }
    if (std::isinf(low) || std::isinf(high)) {
      return std::isinf(high) ? fmt::format("{:.5g} or more", low)
                              : fmt::format("{:.5g} or less", high);
    }
    return fmt::format("between {:.5g} and {:.5g}", low, high);
  }
};

// A second, rarer fault must not hide the first, so a tenth at one end may be left out.
std::vector<TraitRange> ranges_round(const std::vector<double>& failing, const Trait& trait) {
  std::vector<TraitRange> ranges;
  if (trait.is_count && failing.front() == failing.back()) {
    ranges.push_back({failing.front(), failing.back()});
  }
  for (const std::size_t spared : {std::size_t{0}, failing.size() / 10}) {
    ranges.push_back({failing[spared], no_fit});
    ranges.push_back({-no_fit, failing[failing.size() - 1 - spared]});
  }
  if (trait.is_count) {
    ranges.push_back({failing.front(), failing.back()});
  }
  return ranges;
}

/// Whether so many unrelated failures could well have fallen in such a range. Each end that was
/// fitted to them uses one up.
bool is_coincidence(const Trait& trait, const TraitRange& range, double share, double witnesses) {
  const bool is_open = std::isinf(range.low) || std::isinf(range.high);
  const double fitted = is_open || range.low == range.high ? 1 : 2;
  return std::pow(share, witnesses - fitted) > (trait.is_count ? 0.02 : largest_coincidence * 10);
}

}  // namespace

std::vector<Symptom> small_symptoms(const std::vector<const Observation*>& answers) {
  std::vector<const Observation*> small;
  for (const std::size_t most_points : {6, 12, 24}) {
    small.clear();
    std::ranges::copy_if(answers, std::back_inserter(small), [&](const Observation* seen) {
      const Request& request = seen->request();
      // Exact series are slow on very long steps, and on very short ones.
      return point_count(request) <= most_points &&
             seen->item.expected.size() <= most_numbers_to_explain &&
             request.x().columns() <= 130 &&
             variation(request.x()) + variation(request.y()) <= 65 &&
             !(shortest_step(request.x()) < 1e-30 && shortest_step(request.x()) > 0) &&
             !(shortest_step(request.y()) < 1e-30 && shortest_step(request.y()) > 0);
    });
    if (small.size() >= 3) {
      break;
    }
  }
  std::vector<Symptom> symptoms;
  const std::size_t count = std::min(small.size(), most_symptoms);
  for (std::size_t k = 0; k < count; ++k) {
    const Observation& seen = *small[k * small.size() / count];
    symptoms.push_back(
        {seen.request(), nearest_doubles(seen.item.expected), nearest_doubles(seen.reply.values)});
  }
  return symptoms;
}

std::optional<std::string> matching_fault(std::vector<Symptom> symptoms, std::vector<Symptom> right,
                                          const Settings& settings) {
  if (symptoms.empty()) {
    return std::nullopt;
  }
  std::vector<Hypothesis> suspects = hypotheses(symptoms.front().request);
  if (is_varied(symptoms)) {
    std::ranges::move(fitted_hypotheses(symptoms.front()), std::back_inserter(suspects));
  }
  std::optional<std::string> cause;
  double best = no_fit;
  for (const Hypothesis& hypothesis : suspects) {
    settings.control.report(1);
    if (const double residual = misfit(hypothesis, symptoms);
        residual < best / 2 && !is_refuted(hypothesis, right, settings.tolerance)) {
      best = residual;
      cause = hypothesis.cause;
    }
    if (best < 1e-7) {
      break;
    }
  }
  return cause;
}

std::optional<std::string> common_trait(const std::vector<const Observation*>& failures,
                                        std::span<const Observation> all) {
  const std::set<const Observation*> failed(failures.begin(), failures.end());
  std::vector<const Observation*> others;
  for (const Observation& seen : all) {
    if (seen.verdict != Verdict::declined && seen.request().is_plain() && !failed.contains(&seen)) {
      others.push_back(&seen);
    }
  }
  std::optional<std::string> description;
  double best_score = 0.7;
  for (const Trait& trait : traits) {
    const std::vector<double> failing = distinct_measures(trait, failures);
    const std::vector<double> rest = distinct_measures(trait, others);
    for (const TraitRange& range : ranges_round(failing, trait)) {
      std::set<double> true_values;
      for (const Observation* seen : failures) {
        if (range.contains(trait.measure(*seen))) {
          true_values.insert(seen->expected().nearest);
        }
      }
      const double hits = range.count(failing);
      const double cases = hits + range.count(rest);
      const double share = cases / static_cast<double>(failing.size() + rest.size());
      const double score = hits / cases * hits / static_cast<double>(failing.size());
      if (score > best_score && 3 * share <= 2 &&
          !is_coincidence(trait, range, share, static_cast<double>(true_values.size()))) {
        best_score = score;
        description = fmt::format("it fails {} where {} is {} ({} of {} such inputs)",
                                  hits == static_cast<double>(failing.size()) ? "only" : "mostly",
                                  trait.name, range.text(), hits, cases);
      }
    }
  }
  return description;
}

bool lags_behind(const std::vector<const Observation*>& wrong, std::span<const Observation> all) {
  const auto stale = std::ranges::count_if(wrong, [&](const Observation* seen) {
    return seen != all.data() &&
           relative_error(seen->observed(), std::prev(seen)->expected()) < seen->error / 1000;
  });
  return stale >= 3 && 4 * static_cast<std::size_t>(stale) >= 3 * wrong.size();
}

std::optional<std::string> float32_evidence(std::span<const Observation> all) {
  const auto is_float = [](double value) { return static_cast<float>(value) == value; };
  std::size_t floats = 0;
  std::vector<double> errors;
  for (const Observation& seen : all) {
    if (seen.has_finite_answer() && !is_float(seen.expected().nearest) &&
        seen.observed().nearest != std::round(seen.observed().nearest)) {
      floats += is_float(seen.observed().nearest) ? 1 : 0;
      errors.push_back(seen.error);
    }
  }
  if (errors.size() < 20) {
    return std::nullopt;
  }
  if (10 * floats >= 9 * errors.size()) {
    return "float32: the answers are single-precision numbers, which hold about 7 digits; judge it "
           "with --precision float32";
  }
  // Truncation errors spread over many orders of magnitude, and rounding errors do not.
  std::ranges::sort(errors);
  const double low = errors[errors.size() / 4];
  const double high = errors[errors.size() * 3 / 4];
  if (low > 1e-9 && high < 5e-7 && high > 2 * low && high < 30 * low) {
    return "perhaps float32 inside: most answers, easy or hard, have 7 or 8 right digits";
  }
  return std::nullopt;
}

}  // namespace freesig::oracle
