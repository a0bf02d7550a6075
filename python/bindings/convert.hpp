#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <variant>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/python/bindings/gil.hpp"

namespace freesig::python {

namespace nb = nanobind;

template <std::size_t Dimensions>
using Doubles = nb::ndarray<const double, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;
using Array = nb::ndarray<nb::numpy, double>;

/// A fraction crosses as the decimal digits of its numerator and its denominator.
using Ratio = std::pair<std::string, std::string>;
using Points = std::variant<Doubles<2>, std::vector<std::vector<Ratio>>>;
using Sample = std::variant<Doubles<3>, std::vector<Points>>;

Rational to_rational(const Ratio& ratio);
Ratio to_ratio(const Rational& value);
Matrix<double> to_matrix(const Doubles<2>& array);
Path to_path(const Points& points);
std::vector<Path> to_paths(const Sample& sample);
std::optional<Path> optional_path(const std::optional<Points>& points);
std::vector<Path> optional_paths(const std::optional<Sample>& sample);
Array to_array(Matrix<double> matrix);
std::vector<Array> to_arrays(std::vector<Matrix<double>> matrices);

/// With the route.
using ValueAndError = std::tuple<double, double, const char*>;
inline ValueAndError with_error(const Estimate& estimate) {
  return {estimate.value, estimate.error(), estimate.route};
}

/// While this lives, the GIL is released. The library's cancellation points take it back now and
/// then, to let Ctrl-C through and to call `also`. It serves as an nb::call_guard too.
class Interruptible {
 public:
  explicit Interruptible(std::function<void()> also = nullptr);

 private:
  void poll();

  std::function<void()> also_;
  std::chrono::steady_clock::time_point due_;
  CancellationCheck check_;
  WithoutGil released_;
};

/// How a call runs: its thread count, and callables that are told the fraction done and notices.
struct Run {
  unsigned threads = 0;
  std::optional<nb::callable> progress;
  std::optional<nb::callable> notice;

  /// Calls work(control) as an Interruptible.
  template <class Work>
  auto operator()(const Work& work) const {
    double fraction = 0;
    auto result = [&] {
      const Interruptible interruptible([&] { report(fraction); });
      return work(control(fraction));
    }();
    report(1);
    return result;
  }

 private:
  [[nodiscard]] Control control(double& fraction) const;
  void report(double fraction) const;
};

void bind_spec(nb::module_& module);
void bind_gradients(nb::module_& module);
/// It calls the two before it.
void bind_kernels(nb::module_& module);
void bind_theory(nb::module_& module);
void bind_oracle(nb::module_& module);

}  // namespace freesig::python
