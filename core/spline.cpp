#include "freesig/core/spline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/text.hpp"

namespace freesig {
namespace {

constexpr int deepest_brackets = 50;

class CoordinateReader {
 public:
  explicit CoordinateReader(std::string_view text) : text_(text), rest_(text) {}

  std::vector<Polynomial> read() {
    expect("(");
    std::vector<Polynomial> coordinates{sum()};
    while (take(",") && !is_next(")")) {
      coordinates.push_back(sum());
    }
    if (!take(")")) {
      refuse("an operator, ',' or ')'");
    }
    if (!skip_spaces().empty()) {
      refuse("nothing more");
    }
    return coordinates;
  }

 private:
  std::string_view skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  bool is_next(std::string_view token) { return skip_spaces().starts_with(token); }

  bool take(std::string_view token) {
    const bool found = is_next(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  void expect(std::string_view token) {
    if (!take(token)) {
      refuse(fmt::format("'{}'", token));
    }
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(fmt::format(
        "{} is no polynomial path such as (t, t^2): expected {} {}", quoted_line(text_), wanted,
        rest_.empty() ? "at the end" : fmt::format("before '{}'", quoted_line(rest_))));
  }

  /// Refuses a power or a product before it is formed.
  static void require_small(const Polynomial& factor, double times, long further_degree = 0) {
    std::size_t bits = 0;
    for (const Rational& term : factor.coefficients()) {
      bits = std::max({bits, term.numerator().bit_length(), term.denominator().bit_length()});
    }
    require_at_most(static_cast<double>(factor.degree()) * times + further_degree,
                    limits::path_degree, "the degree of a polynomial path");
    require_at_most(0.3 * static_cast<double>(bits) * times, limits::number_length,
                    "the length of a coefficient");
  }

  Polynomial sum() {
    Polynomial value = product();
    while (true) {
      if (take("+")) {
        value += product();
      } else if (take("-")) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  Polynomial product() {
    Polynomial value = signed_power();
    for (bool divided = false;;) {
      if (take("/")) {
        skip_spaces();
        const std::string_view place = rest_;
        const Polynomial divisor = signed_power();
        if (divisor.degree() != 0) {
          rest_ = place;
          refuse("a number other than 0 as the divisor");
        }
        value /= divisor.coefficient(0);
        require_small(value, 1);
        divided = true;
        continue;
      }
      const bool implied = is_next("t") || is_next("(");
      if (implied && divided) {
        refuse("'*', since 1/2t can be read in two ways,");
      }
      if (!implied && !take("*")) {
        return value;
      }
      const Polynomial factor = signed_power();
      require_small(value, 1, factor.degree());
      value *= factor;
      divided = false;
    }
  }

  Polynomial signed_power() {
    const bool negative = take("-");
    if (!negative) {
      take("+");
    }
    Polynomial value = atom();
    if (take("^") || take("**")) {
      const Rational exponent = number("a whole exponent");
      if (exponent.denominator() != 1) {
        refuse("a whole exponent");
      }
      require_at_most(exponent.to_double(), limits::decimal_exponent, "an exponent");
      require_small(value, exponent.to_double());
      value = pow(value, static_cast<unsigned long>(exponent.numerator().to_long()));
    }
    return negative ? -value : value;
  }

  Polynomial atom() {
    if (take("t")) {
      return Polynomial::variable();
    }
    if (!take("(")) {
      return number("a number, 't' or '('");
    }
    require_at_most(++depth_, deepest_brackets, "the depth of brackets");
    Polynomial value = sum();
    expect(")");
    --depth_;
    return value;
  }

  Rational number(std::string_view wanted) {
    std::size_t end = skip_spaces().find_first_not_of("0123456789.");
    if (end < rest_.size() - 1 && end > 0 && (rest_[end] == 'e' || rest_[end] == 'E')) {
      end = rest_.find_first_not_of("0123456789", end + 2);
    }
    const std::string_view digits = rest_.substr(0, end);
    const std::optional<Rational> value = Rational::try_parse(digits);
    if (!value) {
      refuse(wanted);
    }
    rest_.remove_prefix(digits.size());
    return *value;
  }

  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Spline parse_spline(std::string_view text) {
  const std::vector<Polynomial> coordinates = CoordinateReader(text).read();
  require_at_most(static_cast<double>(coordinates.size()), limits::channels,
                  "the number of channels");
  Spline path(1, coordinates.size());
  std::ranges::transform(coordinates, path.data(), &Polynomial::derivative);
  return path;
}

}  // namespace freesig
