#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "freesig/core/error.hpp"
#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/text.hpp"

namespace freesig::oracle {
namespace {

// In the order of Extra. Each is also the class of its cases.
constexpr std::array<std::string_view, 8> extra_names{
    "gram", "mmd", "rbf", "rbf-denominator", "lead-lag", "add-time", "scale", "gradient"};

using Batch = std::vector<Points>;

// A request combines two extras only when both were asked for.
class Extras {
 public:
  Extras(Kind kind, const std::set<Extra>& wanted) : kind_(kind), wanted_(wanted) {}

  std::vector<Case> build() && {
    for (const Extra extra : wanted_) {
      class_ = extra_names.at(static_cast<std::size_t>(extra));
      if (extra == Extra::gram) {
        grams();
      } else if (extra == Extra::mmd) {
        discrepancies();
      } else if (extra == Extra::gradient) {
        gradients();
      } else {
        transformed_pairs(extra);
      }
    }
    return std::move(cases_);
  }

 private:
  Batch batch(std::string_view name, std::size_t count, std::size_t points) const {
    Shapes shapes(stable_hash(fmt::format("{}{}{}{}", class_, name, count, points)));
    Batch paths;
    std::generate_n(std::back_inserter(paths), count, [&] { return shapes.walk(points, 2); });
    return paths;
  }

  Request& add(std::string_view name, Quantity quantity, Batch xs, Batch ys) {
    Case& item = cases_.emplace_back();
    item.fault_class = class_;
    item.request.id = case_id(kind_, class_, name);
    item.request.quantity = quantity;
    item.request.spec.kind = kind_;
    item.request.xs = std::move(xs);
    item.request.ys = std::move(ys);
    return item.request;
  }

  // `strength` is a dyadic number, so both ways of stating an RBF width are exact.
  static void apply(Extra extra, Request& request, double strength) {
    request.spec.lead_lag = extra == Extra::lead_lag;
    request.spec.add_time = extra == Extra::add_time;
    request.rbf_as_denominator = extra == Extra::rbf_denominator;
    if (extra == Extra::scale) {
      request.spec.scale = Rational::from_double(strength);
    } else if (extra == Extra::rbf || extra == Extra::rbf_denominator) {
      request.spec.rbf_sigma = Rational::from_double(strength);
    }
  }

  void add_transformed(std::string_view name, Quantity quantity, const Batch& xs, const Batch& ys) {
    for (const Extra extra : wanted_) {
      if (extra != Extra::gram && extra != Extra::mmd && extra != Extra::gradient) {
        const std::string_view transform = extra_names.at(static_cast<std::size_t>(extra));
        apply(extra, add(fmt::format("{}-{}", name, transform), quantity, xs, ys), 1.5);
      }
    }
  }

  void transformed_pairs(Extra extra) {
    std::size_t points = 2;
    for (const double strength : {0.75, 1.5, 0.375, 2.0, 1.25}) {
      const Batch x = batch("x", 1, points);
      const Batch y = batch("y", 1, points % 3 + 2);
      const auto pair = [&](std::string_view name, const Points& a, const Points& b) {
        apply(extra, add(fmt::format("{}-{}", name, points), Quantity::kernel, {a}, {b}), strength);
      };
      pair("walks", x[0], y[0]);
      if (points == 3) {
        pair("itself", x[0], x[0]);
        pair("repeated-points", stuttered(x[0], 2), y[0]);
        pair("one-point", x[0], slice(y[0], 0, 1));
        pair("moved-apart", shifted(x[0], 1), y[0]);
        pair("far-from-origin", shifted(x[0], 1e6), shifted(y[0], 1e6));
        pair("up-and-down", polyline({{1}, {2}, {1}}), polyline({{0}, {0.5}, {-0.25}}));
      }
      ++points;
    }
  }

  void grams() {
    for (const auto& [rows, columns] :
         std::array<std::array<std::size_t, 2>, 5>{{{1, 1}, {1, 4}, {4, 1}, {3, 3}, {2, 5}}}) {
      add(fmt::format("{}x{}", rows, columns), Quantity::gram, batch("x", rows, 4),
          batch("y", columns, 3));
    }
    add("equal-shapes", Quantity::gram, batch("x", 3, 3), batch("y", 3, 3));
    add("symmetric", Quantity::gram, batch("x", 4, 4), batch("x", 4, 4));

    const Batch originals = batch("x", 7, 2);
    const auto copies = [&](std::size_t count, double spacing) {
      Batch paths;
      for (std::size_t i = 0; i < count; ++i) {
        paths.push_back(originals[i % originals.size()]);
        paths.back()(1, 0) += static_cast<double>(i % 5) * spacing;
      }
      return paths;
    };
    const Batch near_duplicates = copies(70, 0x1p-20);
    add("near-duplicates", Quantity::gram, near_duplicates, near_duplicates);
    for (const Extra lift : {Extra::rbf, Extra::rbf_denominator}) {
      if (wanted_.contains(lift)) {
        const std::string_view name = extra_names.at(static_cast<std::size_t>(lift));
        apply(lift,
              add(fmt::format("near-duplicates-{}", name), Quantity::gram, near_duplicates,
                  near_duplicates),
              1.5);
      }
    }
    add("65536x1", Quantity::gram, copies(65'536, 0), batch("y", 1, 2));
    add_transformed("2x3", Quantity::gram, batch("x", 2, 3), batch("y", 3, 3));
  }

  void discrepancies() {
    for (const auto& [m, n] :
         std::array<std::array<std::size_t, 2>, 4>{{{2, 2}, {3, 3}, {2, 5}, {4, 3}}}) {
      add(fmt::format("{}-{}", m, n), Quantity::mmd, batch("x", m, 3), batch("y", n, 3));
    }
    add("same-sample", Quantity::mmd, batch("x", 3, 3), batch("x", 3, 3));
    const double length = kind_ == Kind::sig ? 30 : 3;
    add("cancellation", Quantity::mmd,
        {polyline({{0, 0}, {length, 0}}), polyline({{0, 0}, {0, length}})},
        {Points(2, 2), Points(2, 2)});
    add_transformed("2-3", Quantity::mmd, batch("x", 2, 2), batch("y", 3, 2));
  }

  void gradients() {
    const Batch x = batch("x", 1, 3);
    const Batch y = batch("y", 1, 2);
    const Batch stalled{stacked(slice(y[0], 0, 1), y[0])};
    add("lines", Quantity::gradient, batch("x", 1, 2), y);
    add("3-2", Quantity::gradient, x, y);
    add("2-3", Quantity::gradient, y, x);
    add("3-3", Quantity::gradient, x, batch("y", 1, 3));
    add("4-4", Quantity::gradient, batch("x", 1, 4), batch("y", 1, 4));
    add("one-point", Quantity::gradient, x, {Points(1, 2)});
    add("itself", Quantity::gradient, x, x);
    add("zero-step", Quantity::gradient, stalled, x);
    add("collinear", Quantity::gradient, y, {polyline({{0, 0}, {0.5, 0.25}, {1, 0.5}})});
    add_transformed("lines", Quantity::gradient, batch("x", 1, 2), y);
    add_transformed("itself", Quantity::gradient, y, y);
    add_transformed("zero-step", Quantity::gradient, stalled, batch("x", 1, 2));
  }

  Kind kind_;
  std::set<Extra> wanted_;
  std::string_view class_;
  std::vector<Case> cases_;
};

}  // namespace

std::set<Extra> parse_extras(const std::vector<std::string>& names) {
  std::set<Extra> extras;
  for (const std::string& name : names) {
    if (name != "all" && std::ranges::find(extra_names, name) == extra_names.end()) {
      throw InputError(fmt::format("'{}' is no kind of request: choose from {} and all",
                                   quoted_line(name), joined(extra_names, ", ", std::identity())));
    }
    for (std::size_t index = 0; index < extra_names.size(); ++index) {
      if (name == "all" || name == extra_names.at(index)) {
        extras.insert(static_cast<Extra>(index));
      }
    }
  }
  return extras;
}

std::vector<Case> extra_cases(Kind kind, const std::set<Extra>& extras) {
  return Extras(kind, extras).build();
}

}  // namespace freesig::oracle
