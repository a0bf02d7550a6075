#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/options.hpp"
#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

using Batch = std::vector<Points>;

// A request combines two extras only when both were asked for.
class Extras {
 public:
  Extras(Kind kind, const std::set<Extra>& wanted) : kind_(kind), wanted_(wanted) {}

  std::vector<Case> build() && {
    for (const Extra extra : wanted_) {
      class_ = to_string(extra);
      const Quantity quantity = quantity_of(extra);
      if (quantity == Quantity::gram) {
        grams();
      } else if (quantity == Quantity::mmd) {
        discrepancies();
      } else if (quantity == Quantity::gradient) {
        gradients();
      } else if (quantity == Quantity::prefixes) {
        prefix_grids();
      } else if (quantity == Quantity::scheme && kind_ == Kind::sd) {
        schemes(extra);
      } else if (extra == Extra::level) {
        cut_kernels();
      } else if (quantity == Quantity::kernel) {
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

  void add_transformed(std::string_view name, Quantity quantity, const Batch& xs, const Batch& ys) {
    for (const Extra extra : wanted_) {
      if (combines(extra, quantity)) {
        apply(extra, add(fmt::format("{}-{}", name, to_string(extra)), quantity, xs, ys), 1.5);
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
        const std::string_view name = to_string(lift);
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

  // The paths are large enough for the last level to matter.
  void cut_kernels() {
    const auto cut = [&](std::string_view name, const Points& x, const Points& y, int level) {
      add(fmt::format("{}-{}", name, level), Quantity::kernel, {x}, {y}).spec.level = level;
    };
    const Points x = scaled(batch("x", 1, 3)[0], 1.5);
    const Points y = scaled(batch("y", 1, 3)[0], 1.5);
    for (const int level : {1, 2, 3, 4, 5, 6, 8}) {
      cut("walks", x, y, level);
      cut("lines", polyline({{0, 0}, {1.5, 0.5}}), polyline({{0, 0}, {1, 1.75}}), level);
    }
    Shapes shapes(stable_hash(class_));
    const Points square = polyline({{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}});
    cut("itself", x, x, 4);
    cut("loop", square, y, 4);
    cut("one-point", x, slice(y, 0, 1), 4);
    cut("repeated-points", stuttered(x, 2), y, 4);
    cut("far-from-origin", shifted(x, 1e6), shifted(y, 1e6), 4);
    for (const std::size_t channels : {1, 3, 5}) {
      const Points longer = shapes.walk(7, channels, 1.5);
      cut(fmt::format("d{}", channels), longer, shapes.walk(4, channels, 1.5), 4);
    }
  }

  void prefix_grids() {
    for (const auto& [m, n] : std::array<std::array<std::size_t, 2>, 8>{
             {{2, 2}, {3, 3}, {4, 4}, {2, 4}, {5, 3}, {1, 3}, {3, 1}, {8, 7}}}) {
      add(fmt::format("{}x{}", m, n), Quantity::prefixes, batch("x", 1, m), batch("y", 1, n));
    }
    const Batch x = batch("x", 1, 3);
    const Batch y = batch("y", 1, 3);
    add("itself", Quantity::prefixes, x, x);
    add("repeated-points", Quantity::prefixes, {stuttered(x[0], 2)}, y);
    add("collinear", Quantity::prefixes, {polyline({{0, 0}, {0.5, 0.25}, {1, 0.5}, {0, 0}})}, y);
    add_transformed("3x3", Quantity::prefixes, x, y);
  }

  // Steps on a lattice keep the exact values short.
  void schemes(Extra extra) {
    Shapes shapes(stable_hash("schemes"));
    const auto pair = [&](std::string_view name, const Points& x, const Points& y, int refinement) {
      Request& request = add(fmt::format("{}-{}", name, refinement), Quantity::scheme, {x}, {y});
      apply(extra, request, 1);
      request.refinement = refinement;
    };
    for (const std::size_t points : {2, 3, 4, 7}) {
      const Points x = shapes.lattice_walk(points, 2);
      const Points y = shapes.lattice_walk(points % 3 + 2, 2);
      for (int refinement = 0; refinement <= (points < 4 ? 2 : 1); ++refinement) {
        pair(fmt::format("walks-{}", points), x, y, refinement);
      }
      if (points == 3) {
        pair("one-point", x, slice(y, 0, 1), 0);
        pair("itself", x, x, 0);
        pair("repeated-points", stuttered(x, 2), y, 0);
      }
    }
    pair("collinear", polyline({{0}, {0.5}, {1}, {1.5}}), polyline({{0}, {-0.25}}), 0);
    pair("constant", Points(2, 2), Points(2, 2), 0);
  }

  Kind kind_;
  std::set<Extra> wanted_;
  std::string_view class_;
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> extra_cases(Kind kind, const std::set<Extra>& extras) {
  return Extras(kind, extras).build();
}

}  // namespace freesig::oracle
