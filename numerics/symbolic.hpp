#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "freesig/combinatorics/notation.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/core/spline.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/signature.hpp"
#include "freesig/numerics/spec.hpp"

// Exact series: of polynomial paths, of signatures, and in symbolic inner products.
namespace freesig::symbolic {

using AnyPath = std::variant<Path, Spline>;

/// As level_terms in kernel.hpp. Without y, the Schwinger-Dyson kernel of one path.
[[nodiscard]] std::vector<Rational> series(const AnyPath& x, const std::optional<AnyPath>& y,
                                           const KernelSpec& spec, int level,
                                           const Control& control = {});
[[nodiscard]] std::string write(const std::vector<Rational>& series, Notation notation);

/// The signature, its tensor logarithm, or that logarithm in the basis of Lyndon brackets.
enum class SignatureForm { tensor, logarithm, lyndon };

struct Signature {
  SignatureForm form = SignatureForm::tensor;
  std::size_t channels = 0;
  /// For each level from 0, the coefficient of each word, or of each Lyndon word's bracket, in
  /// lexicographic order.
  std::vector<std::vector<Rational>> levels{};

  /// The words or brackets of a level, with letters from 1: "1,2" or "[1,2]".
  [[nodiscard]] std::vector<std::string> basis(int level) const;
};

/// Of the path after the spec's transforms.
[[nodiscard]] TensorSeries exact_tensors(const AnyPath& path, const KernelSpec& spec, int level,
                                         bool as_logarithm);
[[nodiscard]] Signature exact_signature(const AnyPath& path, const KernelSpec& spec, int level,
                                        SignatureForm form = SignatureForm::tensor);
[[nodiscard]] std::string write(const Signature& signature, Notation notation);

/// G[first, second]^power. Steps count from 1.
struct ProductPower {
  std::size_t first;
  std::size_t second;
  unsigned long power;
};

struct ProductTerm {
  Rational coefficient;
  std::vector<ProductPower> factors;
};

/// For each level from 0, a polynomial in the inner products of steps.
using Formula = std::vector<std::vector<ProductTerm>>;

/// The Schwinger-Dyson kernel of a path of this many steps, with G[i, j] = <x_i, x_j>.
[[nodiscard]] Formula sd_formula(std::size_t steps, int level);
/// The signature kernel of two paths, with G[i, j] = <x_i, y_j>.
[[nodiscard]] Formula sig_formula(std::size_t x_steps, std::size_t y_steps, int level);
/// Without a level, the whole of the explicit scheme. The others are rational functions, and need
/// a level at which to cut their series.
[[nodiscard]] Formula scheme_formula(Scheme scheme, std::size_t steps, std::optional<int> level);

/// One of those three, from a front end's options. Throws InputError if they do not fit together.
[[nodiscard]] Formula formula(Kind kind, const std::vector<std::size_t>& steps,
                              std::optional<Scheme> scheme, std::optional<int> level);
[[nodiscard]] std::string write(const Formula& formula, Notation notation);

/// "explicit", "implicit" or "trapezoid".
[[nodiscard]] Scheme parse_scheme(std::string_view name);
[[nodiscard]] std::string_view to_string(Scheme scheme);

}  // namespace freesig::symbolic
