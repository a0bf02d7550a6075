#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/options.hpp"
#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

struct RowInput {
  std::string name;
  Points path;
  int level;
};

// Errors are relative to max(1, |value|), so the paths are large enough for the top level to show.
std::vector<RowInput> fixed_row_inputs() {
  std::vector<RowInput> inputs;
  const auto add_walk = [&](std::string_view name, std::size_t points, std::size_t channels,
                            int level, double size = 2) {
    const std::string full = fmt::format("{}-d{}-n{}-level-{}", name, channels, points, level);
    inputs.push_back({full, Shapes(stable_hash(full)).walk(points, channels, size), level});
    return inputs.back().path;
  };
  for (int level = 1; level <= 5; ++level) {
    add_walk("walk", 4, 2, level);
    add_walk("walk", 3, 3, level);
  }
  const Points x = add_walk("walk", 5, 2, 4);
  add_walk("walk", 2, 3, 4);
  add_walk("walk", 5, 1, 6);
  add_walk("walk", 4, 4, 4);
  add_walk("deep", 3, 2, 8, 3);
  add_walk("wide", 3, 7, 3);
  add_walk("wide", 3, 17, 2);
  add_walk("wide", 3, 33, 2);
  add_walk("large", 4, 2, 4, 20);
  for (const std::size_t points : {65, 257, 1025}) {
    add_walk("long", points, 2, 3, 1);
  }
  for (std::size_t points = 6; points <= 64; ++points) {
    add_walk("length", points, 2, 2, 1);
  }
  const Points lattice = Shapes(stable_hash("rows")).lattice_walk(4, 2, 2);
  const Points square = polyline({{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}});
  inputs.insert(
      inputs.end(),
      {{"corner", polyline({{0, 0}, {1, 0}, {1, 2}}), 4},
       {"loop", square, 4},
       {"loop-backwards", backwards(square), 3},
       {"one-point", slice(x, 1, 2), 3},
       {"constant", stuttered(slice(x, 1, 2), 3), 3},
       {"repeated-points", stuttered(x, 2), 3},
       {"out-and-back", continued(lattice, backwards(lattice)), 4},
       {"collinear", polyline({{0, 0}, {1, 0.5}, {2, 1}, {1.5, 0.75}, {1.5, 2}}), 3},
       {"constant-channel", with_channels(x, 3, 7), 3},
       {"small-steps", polyline({{0, 0}, {1e-160, 1e-160}, {1e-5, 0}, {1, 0.5}, {0, 2}}), 3},
       {"far-from-origin-100", shifted(x, 100), 3},
       {"far-from-origin-1e8", shifted(x, 1e8), 3}});
  return inputs;
}

std::vector<RowInput> random_row_inputs(std::uint64_t seed) {
  Shapes shapes(seed ^ stable_hash("rows"));
  std::vector<RowInput> inputs;
  for (int index = 0; index < 6; ++index) {
    const std::size_t channels = shapes.between(2, 4);
    const auto level = static_cast<int>(shapes.between(2, 7 - channels));
    const std::size_t points = shapes.between(3, 12);
    inputs.push_back(
        {fmt::format("random-{}-{}", seed, index), shapes.walk(points, channels, 2), level});
  }
  return inputs;
}

}  // namespace

std::vector<Case> row_cases(Kind kind, const std::set<Extra>& extras,
                            std::optional<std::uint64_t> seed) {
  const std::vector<RowInput> inputs = seed ? random_row_inputs(*seed) : fixed_row_inputs();
  std::vector<Case> cases;
  for (const Extra extra : extras) {
    const Quantity quantity = quantity_of(extra);
    if (quantity < Quantity::signature) {
      continue;
    }
    const auto add = [&](const RowInput& input) -> Request& {
      Request request = row_request(quantity, input.path, input.level);
      request.spec.kind = kind;
      request.id = case_id(kind, to_string(extra), input.name);
      cases.push_back({std::move(request), std::string(to_string(extra))});
      return cases.back().request;
    };
    std::ranges::for_each(inputs, add);
    for (const Extra transform : extras) {
      if (!seed && combines(transform, quantity)) {
        const std::string name(to_string(transform));
        apply(transform, add({name + "-up-and-down", polyline({{1}, {2}, {1}}), 3}), 1.5);
        apply(transform, add({name + "-walk", Shapes(stable_hash(name)).walk(4, 2), 3}), 1.5);
      }
    }
  }
  return cases;
}

}  // namespace freesig::oracle
