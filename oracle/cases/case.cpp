#include "freesig/oracle/cases/case.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <utility>

namespace freesig::oracle {
namespace {

using ClassEntry = std::pair<std::string_view, std::string_view>;

constexpr std::string_view no_suspicion = "the value is wrong, or the solver is not this accurate";
constexpr std::string_view scheme_suspicion = "an index is off by one: see docs/errata.md";

const std::initializer_list<ClassEntry> suspicions{
    {"ordinary", no_suspicion},
    {"lines", no_suspicion},
    {"one-point", "a path of one point is mishandled; sd is then the other path's own kernel"},
    {"orientation", "the order or direction of the steps is lost, or a shortcut misfires"},
    {"negative-values", "the sign is lost, or values near zero are clipped"},
    {"loops", "closed paths or revisited points are mishandled"},
    {"zero-steps", "repeated points are mishandled, as by a division by a step's length"},
    {"retracing", "steps that are collinear, or nearly so, are merged wrongly"},
    {"near-duplicates", "a cache or a closeness test confuses different paths"},
    {"number-forms", "coordinates lose digits, or integers are read into an integer array"},
    {"small-steps", "short steps are dropped, or their squares underflow"},
    {"far-from-origin", "points are rounded or multiplied before they are subtracted"},
    {"channels", "channels are dropped, or the array is read transposed"},
    {"long-steps", "the degree or grid does not grow with the step, or a series cancels"},
    {"unequal-lengths", "one path's length is used for the other, or a remainder is skipped"},
    {"overflow", "a large value overflows; the right answer is the value or a clear refusal"},
    {"size-limits", "long paths are cut short or subsampled, or a block boundary is wrong"},
    {refinement_class, no_suspicion},
    {"random", no_suspicion},
    {"identity", no_suspicion},
    {data_class, no_suspicion},
    {"run-to-run", "state survives between requests, or the method is random or racy"},
    {"gram", "entries are misplaced, or a batch is treated unlike its pairs"},
    {"mmd", "the estimator is not the unbiased one, or the diagonal is added and subtracted"},
    {"rbf", "the lift differs: it is exp(-r^2 / (2 sigma^2)), applied before any subdivision"},
    {"rbf-denominator", "the lift differs: it is exp(-r^2 / d), applied before any subdivision"},
    {"lead-lag", "the transform differs: 2n - 1 points, and the lead copy moves first"},
    {"add-time", "the time channel differs: it runs from 0 to 1 in equal steps"},
    {"scale", "the scale differs: it multiplies every coordinate of both paths"},
    {"gradient", "a derivative by the points is wrong or missing"},
    {"level", "the cut differs: levels 0 to M are summed, and level m of sd has m letters in all"},
    {"matern12", "the lift differs: it is exp(-r / sigma)"},
    {"matern32", "the lift differs: it is (1 + t) exp(-t), with t = sqrt(3) r / sigma"},
    {"matern52", "the lift differs: it is (1 + t + t^2 / 3) exp(-t), with t = sqrt(5) r / sigma"},
    {"rq", "the lift differs: it is 1 / (1 + r^2 / (2 sigma^2))"},
    {"prefixes", "the grid differs: entry (i, j) is the kernel up to points i and j, from 0"},
    {"signature", "the row differs: it starts with 1, and each level is in lexicographic order"},
    {"log-signature", "the row differs: it is the tensor logarithm, laid out as the signature is"},
    {"lyndon", "the basis differs: it is the Lyndon words' brackets, by length and then in order"},
    {"lyndon-words", "the row differs: it is the tensor logarithm at the Lyndon words"},
    {"explicit-scheme", scheme_suspicion},
    {"implicit-scheme", scheme_suspicion},
    {"trapezoid-scheme", scheme_suspicion}};

}  // namespace

bool Case::may_refuse() const {
  return std::ranges::any_of(expected, [](const Value& value) {
    return std::abs(value.nearest) > std::numeric_limits<float>::max();
  });
}

std::vector<std::string_view> class_names() {
  std::vector<std::string_view> names(suspicions.size());
  std::ranges::transform(suspicions, names.begin(), &ClassEntry::first);
  return names;
}

std::string_view suspicion(std::string_view fault_class) {
  const auto* found = std::ranges::find(suspicions, fault_class, &ClassEntry::first);
  return found == suspicions.end() ? no_suspicion : found->second;
}

}  // namespace freesig::oracle
