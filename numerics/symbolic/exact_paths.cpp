// Series and signatures of a path of either sort.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/symbolic.hpp"
#include "freesig/numerics/symbolic/splines.hpp"

namespace freesig::symbolic {
namespace {

// A bracket multiplies out to as many as 2^(level - 1) words.
constexpr int highest_lyndon_level = 18;

void require_exact(KernelSpec spec, int level) {
  spec.level = level;
  require_consistent(spec);
  if (spec.rbf_sigma) {
    throw InputError("exact terms need the linear kernel, since a lift's values are not rational");
  }
}

Spline transformed_spline(const AnyPath& path, const KernelSpec& spec) {
  if (const Path* points = std::get_if<Path>(&path)) {
    const ExactSteps steps(*points, spec);
    Spline spline(steps.size(), steps.channels());
    std::ranges::copy(steps.increments().entries(), spline.data());
    return spline;
  }
  if (spec.lead_lag || spec.base_point || spec.own_times || spec.time_unit ||
      !spec.channel_scales.empty()) {
    throw InputError("a polynomial path takes only a scale and added time; the rest need points");
  }
  const auto& given = std::get<Spline>(path);
  Spline spline(given.rows(), given.columns() + (spec.add_time ? 1 : 0));
  for (std::size_t k = 0; k < spline.rows(); ++k) {
    for (std::size_t c = 0; c < spline.columns(); ++c) {
      spline(k, c) =
          c < given.columns() ? given(k, c) * spec.scale : spec.time_weight / given.rows();
    }
  }
  return spline;
}

/// The steps of the pieces, if each keeps to one line: only its ends then matter.
std::optional<Matrix<Rational>> straight_steps(const Spline& spline) {
  Matrix<Rational> steps(spline.rows(), spline.columns());
  for (std::size_t k = 0; k < spline.rows(); ++k) {
    const Polynomial& lead = *std::ranges::max_element(spline.row(k), {}, &Polynomial::degree);
    const auto top = static_cast<std::size_t>(std::max(lead.degree(), 0L));
    for (std::size_t c = 0; c < spline.columns(); ++c) {
      if (spline(k, c) * lead.coefficient(top) != lead * spline(k, c).coefficient(top)) {
        return std::nullopt;
      }
      steps(k, c) = spline(k, c).integral()(1);
    }
  }
  return steps;
}

}  // namespace

std::vector<Rational> series(const AnyPath& x, const std::optional<AnyPath>& y,
                             const KernelSpec& spec, int level, const Control& control) {
  if (const Path* points = std::get_if<Path>(&x); points != nullptr && !y) {
    return level_terms(*points, spec, level, control);
  }
  if (std::holds_alternative<Path>(x) && std::holds_alternative<Path>(*y)) {
    return level_terms(std::get<Path>(x), std::get<Path>(*y), spec, level, control);
  }
  require_exact(spec, level);
  if (!y && !is_normalized(spec.kind)) {
    throw InputError("the signature kernel needs two paths");
  }
  const Spline first = transformed_spline(x, spec);
  const Spline second = y ? transformed_spline(*y, spec) : Spline(0, first.columns());
  if (first.columns() != second.columns()) {
    const std::size_t added = spec.add_time ? 1 : 0;
    throw InputError(fmt::format("the paths have {} and {} channels", first.columns() - added,
                                 second.columns() - added));
  }
  const auto x_steps = straight_steps(first);
  const auto y_steps = straight_steps(second);
  if (x_steps && y_steps) {
    return level_terms(Path::from_increments(*x_steps), Path::from_increments(*y_steps),
                       {.kind = spec.kind}, level, control);
  }
  return spec.kind == Kind::sd ? spline_sd_terms(first, second, level, control)
                               : spline_sig_terms(first, second, level, control);
}

std::string write(const std::vector<Rational>& series, Notation notation) {
  std::vector<std::string> terms(series.size());
  std::ranges::transform(series, terms.begin(), [&](const Rational& term) {
    return write_sum({{term, ""}}, notation);
  });
  return write_levels(terms, "K", notation);
}

TensorSeries exact_tensors(const AnyPath& path, const KernelSpec& spec, int level,
                           bool as_logarithm) {
  require_exact({.rbf_sigma = spec.rbf_sigma, .accelerator = spec.accelerator}, level);
  const Spline spline = transformed_spline(path, spec);
  const std::optional<Matrix<Rational>> steps = straight_steps(spline);
  const double passes = 2 * static_cast<double>(spline.rows()) + (as_logarithm ? 4 * level : 1);
  require_at_most(std::pow(spline.columns(), level) * passes, 1e10,
                  "the number of exact operations in this signature");
  if (as_logarithm && steps && steps->rows() <= 1) {
    TensorSeries step(spline.columns(), level);
    step.at_level(0)[0] = 0;
    if (level > 0) {
      std::ranges::copy(steps->entries(), step.at_level(1).begin());
    }
    return step;
  }
  TensorSeries tensors = steps ? signature(*steps, level) : spline_signature(spline, level);
  return as_logarithm ? logarithm(tensors) : std::move(tensors);
}

Signature exact_signature(const AnyPath& path, const KernelSpec& spec, int level,
                          SignatureForm form) {
  if (form == SignatureForm::lyndon) {
    require_at_most(level, highest_lyndon_level, "the level in the Lyndon basis");
  }
  TensorSeries tensors = exact_tensors(path, spec, level, form != SignatureForm::tensor);
  Signature result{form, tensors.channels()};
  if (form == SignatureForm::lyndon) {
    result.levels = lyndon_coordinates(std::move(tensors));
  } else {
    for (int m = 0; m <= level; ++m) {
      std::ranges::move(tensors.at_level(m), std::back_inserter(result.levels.emplace_back()));
    }
  }
  return result;
}

std::vector<std::string> Signature::basis(int level) const {
  std::vector<std::string> names;
  if (form == SignatureForm::lyndon) {
    std::ranges::transform(lyndon_words(channels, level), std::back_inserter(names),
                           describe_bracket);
    return names;
  }
  for_each_word(channels, level, [&](Word word) {
    std::ranges::for_each(word, [](int& letter) { ++letter; });
    names.push_back(fmt::format("{}", fmt::join(word, ",")));
  });
  return names;
}

std::string write(const Signature& signature, Notation notation) {
  std::vector<std::string> lines;
  for (int m = 0; m < std::ssize(signature.levels); ++m) {
    const std::vector<std::string> names = signature.basis(m);
    std::vector<Summand> terms;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Rational& coefficient = signature.levels[m][i];
      if (notation == Notation::text) {
        lines.push_back(fmt::format("{}\t{}", m == 0 ? "()" : names[i], coefficient.to_string()));
      } else {
        terms.emplace_back(coefficient, m == 0 ? "" : fmt::format("e_{{{}}}", names[i]));
      }
    }
    if (notation == Notation::latex) {
      lines.push_back(write_sum(terms, notation));
    }
  }
  const bool is_logarithm = signature.form != SignatureForm::tensor;
  return notation == Notation::text
             ? fmt::format("{}", fmt::join(lines, "\n"))
             : write_levels(lines, is_logarithm ? "(\\log S)" : "S", notation);
}

}  // namespace freesig::symbolic
