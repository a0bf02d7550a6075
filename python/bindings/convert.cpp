#include "freesig/python/bindings/convert.hpp"

#include <algorithm>
#include <chrono>

#include "freesig/core/error.hpp"

namespace freesig::python {
namespace {

// Taking the GIL can mean waiting 5 ms for another thread.
constexpr std::chrono::milliseconds pause_between_polls{50};

Matrix<double> copy_of(const double* entries, std::size_t rows, std::size_t columns) {
  check_signals();
  Matrix<double> result(rows, columns);
  std::copy_n(entries, rows * columns, result.data());
  return result;
}

}  // namespace

Rational to_rational(const Ratio& ratio) {
  check_signals();
  return {Integer::parse(ratio.first), Integer::parse(ratio.second)};
}

Ratio to_ratio(const Rational& value) {
  check_signals();
  return {value.numerator().to_string(), value.denominator().to_string()};
}

Matrix<double> to_matrix(const Doubles<2>& array) {
  return copy_of(array.data(), array.shape(0), array.shape(1));
}

Path to_path(const Points& points) {
  if (const auto* array = std::get_if<0>(&points)) {
    return Path(to_matrix(*array));
  }
  const auto& rows = std::get<1>(points);
  Matrix<Rational> exact(rows.size(), rows.empty() ? 0 : rows.front().size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() != exact.columns()) {
      throw InputError("the points of a path differ in their number of channels");
    }
    std::ranges::transform(rows[i], exact.row(i).begin(), to_rational);
  }
  return Path(std::move(exact));
}

std::vector<Path> to_paths(const Sample& sample) {
  std::vector<Path> paths;
  if (const auto* array = std::get_if<0>(&sample)) {
    const std::size_t size = array->shape(1) * array->shape(2);
    paths.reserve(array->shape(0));
    for (std::size_t i = 0; i < array->shape(0); ++i) {
      paths.emplace_back(copy_of(array->data() + i * size, array->shape(1), array->shape(2)));
    }
  } else {
    std::ranges::transform(std::get<1>(sample), std::back_inserter(paths), to_path);
  }
  return paths;
}

std::optional<Path> optional_path(const std::optional<Points>& points) {
  return points ? std::optional(to_path(*points)) : std::nullopt;
}

std::vector<Path> optional_paths(const std::optional<Sample>& sample) {
  return sample ? to_paths(*sample) : std::vector<Path>();
}

Array to_array(Matrix<double> matrix) {
  check_signals();
  auto* held = new Matrix<double>(std::move(matrix));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<Matrix<double>*>(p); });
  return {held->data(), {held->rows(), held->columns()}, owner};
}

std::vector<Array> to_arrays(std::vector<Matrix<double>> matrices) {
  std::vector<Array> arrays;
  arrays.reserve(matrices.size());
  for (Matrix<double>& matrix : matrices) {
    arrays.push_back(to_array(std::move(matrix)));
  }
  return arrays;
}

Interruptible::Interruptible(std::function<void()> also)
    : also_(std::move(also)),
      due_(std::chrono::steady_clock::now() + pause_between_polls),
      check_([this] { poll(); }) {}

void Interruptible::poll() {
  if (std::chrono::steady_clock::now() < due_) {
    return;
  }
  with_gil([&] {
    check_signals();
    if (also_) {
      also_();
    }
  });
  due_ = std::chrono::steady_clock::now() + pause_between_polls;
}

Control Run::control(double& fraction) const {
  Control result{threads, [&fraction](double reached) {
                   fraction = reached;
                   cancellation_point();
                 }};
  if (notice) {
    result.notice = [this](const std::string& message) { with_gil([&] { (*notice)(message); }); };
  }
  return result;
}

void Run::report(double fraction) const {
  if (progress) {
    with_gil([&] { (*progress)(fraction); });
  }
}

}  // namespace freesig::python
