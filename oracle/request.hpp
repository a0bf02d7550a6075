#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig::oracle {

/// A path as the protocol carries it: one point a row.
using Points = Matrix<double>;

enum class Quantity {
  kernel,
  gram,
  mmd,
  gradient,
  prefixes,
  scheme,
  // Rows of coefficients, which need only x and a level.
  signature,
  log_signature,
  lyndon,
  lyndon_words
};

/// As the protocol spells it: "log-signature".
[[nodiscard]] std::string_view to_string(Quantity quantity);
[[nodiscard]] Quantity parse_quantity(std::string_view name);

/// One question for an implementation. Only a Gram matrix or an MMD has several paths on a side.
/// A row's y is a single point, which is never sent.
struct Request {
  std::string id{};
  Quantity quantity = Quantity::kernel;
  KernelSpec spec{};
  /// States the RBF width as the denominator 2 sigma^2, and not as sigma.
  bool rbf_as_denominator = false;
  std::vector<Points> xs{};
  std::vector<Points> ys{};
  /// The name that parse_lift takes for spec.lift. Empty for the RBF lift, and for none.
  std::string lift_name{};
  /// For Quantity::scheme: each step is cut into 2^refinement parts.
  Scheme scheme = Scheme::explicit_left;
  int refinement = 0;

  [[nodiscard]] const Points& x() const { return xs.front(); }
  [[nodiscard]] const Points& y() const { return ys.front(); }
  [[nodiscard]] bool is_row() const { return quantity >= Quantity::signature; }
  [[nodiscard]] bool is_batch() const {
    return quantity == Quantity::gram || quantity == Quantity::mmd;
  }
  /// The name of its transform, as --with spells it; the first if it has several, or nothing.
  [[nodiscard]] std::string_view transform() const;
  /// Sets spec.lift and its name. "rbf" is the default lift.
  void choose_lift(const std::string& name);
  /// Replaces each path on both sides.
  void change_paths(const std::function<Points(const Points&)>& change);
  /// One number, a Gram matrix by rows, or the derivatives by x's points and then by y's. A grid of
  /// prefixes goes by rows too. Zero for a row of coefficients, whose length is to be judged.
  [[nodiscard]] std::size_t value_count() const;
  /// The number of points in the longest path.
  [[nodiscard]] std::size_t longest() const;
  /// The kernel of one pair, with no transform.
  [[nodiscard]] bool is_plain() const;
};

[[nodiscard]] Request pair_request(Kind kind, Points x, Points y);
[[nodiscard]] Request row_request(Quantity quantity, Points x, int level);

/// A number as an implementation or a reference gave it.
struct Value {
  double nearest = 0;
  /// The decimal text, if the number came as text. It may hold more digits or range than a double.
  std::string digits{};

  /// Reads a decimal, "nan" or an infinity. Other text is an InputError.
  static Value parse(const std::string& text);
  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] std::string to_string() const;
};

[[nodiscard]] std::vector<double> nearest_doubles(const std::vector<Value>& values);

/// |a - b|, from all their digits. It is infinite if either is not finite.
[[nodiscard]] double distance(const Value& a, const Value& b);
/// The distance divided by max(1, |expected|).
[[nodiscard]] double relative_error(const Value& observed, const Value& expected);

/// Something an implementation did, other than give a number or decline.
enum class Mishap { error, crash, hang, no_answer, malformed, out_of_turn, noise };

struct Incident {
  Mishap mishap = Mishap::error;
  std::string detail{};
};

struct Reply {
  /// Empty if there was no answer.
  std::vector<Value> values{};
  /// The implementation declined, and `reason` says why.
  bool unsupported = false;
  std::string reason{};
  /// An answer may come with incidents, such as noise before it.
  std::vector<Incident> incidents{};
  /// Further requests would be a waste of time.
  bool hopeless = false;

  static Reply after(Mishap mishap, std::string detail) {
    return {.incidents = {{mishap, std::move(detail)}}};
  }
};

using Implementation = std::function<Reply(const Request&)>;

/// An in-process kernel throws this to decline a request.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using PairFunction = std::function<double(const Points& x, const Points& y)>;

/// Answers plain pairs with `kernel`, and declines other requests. A std::exception from it is an
/// incident; anything else that it throws ends the check.
[[nodiscard]] Implementation from_pairs(PairFunction kernel);

}  // namespace freesig::oracle
