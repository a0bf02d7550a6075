#pragma once

#include <string_view>
#include <vector>

#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/problem/problem.hpp"

// What the public calls share: checks of their arguments, and their paths made ready.
namespace freesig {

void require_valid(const KernelSpec& spec, double tolerance);
/// Checks that neither sample is empty and that all paths have the same channels, and gives notice
/// if the kernel sees next to nothing of them.
void check_samples(Paths xs, Paths ys, const KernelSpec& spec, const Control& control);
/// The same, and that the samples are of one size.
void check_pairs(Paths xs, Paths ys, const KernelSpec& spec, const Control& control);

struct Sample {
  std::vector<Steps> steps;
  std::vector<Source> sources;

  Sample() = default;
  /// `name` stands for the sample in messages, unless it is empty.
  Sample(Paths paths, std::string_view name, const KernelSpec& spec,
         Merging merging = Merging::exact) {
    append(paths, name, spec, merging);
  }
  void append(Paths paths, std::string_view name, const KernelSpec& spec,
              Merging merging = Merging::exact);
  [[nodiscard]] std::size_t size() const { return steps.size(); }
};

/// For values. A sample with itself makes a symmetric set, unless it is paired.
[[nodiscard]] Problem pose(const Sample& xs, const Sample& ys, const KernelSpec& spec,
                           Accuracy accuracy, Shape shape = Shape::full);

}  // namespace freesig
