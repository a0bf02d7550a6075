#include <algorithm>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>

#include "freesig/gpu/back_end.hpp"
#include "freesig/gpu/open.hpp"

namespace freesig::gpu {
namespace {

/// Makes a GPU's freedoms visible: new memory holds NaNs, and items run in a changing order.
class EmulatedMachine {
 public:
  explicit EmulatedMachine(std::size_t memory_bytes) : free_(memory_bytes) {}

  [[nodiscard]] static std::string name() { return "the emulator"; }
  [[nodiscard]] std::size_t free_bytes() const { return free_; }

  std::shared_ptr<void> allocate(std::size_t bytes) {
    if (bytes > free_) {
      throw LimitError("the emulator is out of memory");
    }
    free_ -= bytes;
    void* block = std::memset(::operator new(bytes), 0xff, bytes);
    return {block, [this, bytes](void* freed) {
              ::operator delete(freed);
              free_ += bytes;
            }};
  }
  static void upload(void* to, const void* from, std::size_t bytes) {
    std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
  }
  static void download(void* to, const void* from, std::size_t bytes) { upload(to, from, bytes); }
  static void wait() {}

  template <class Body>
  void for_each(std::size_t count, const Body& body) const {
    const bool backwards = order_() % 2 == 0;
    for (std::size_t k = 0; k < count; ++k) {
      body(backwards ? count - 1 - k : k);
    }
  }

  template <class Body>
  void for_each_team(std::size_t count, std::size_t shared_doubles, const Body& body) {
    for_each(count, [&](std::size_t index) {
      std::vector<double> shared(shared_doubles, std::numeric_limits<double>::quiet_NaN());
      body(index, *this, shared.data());
    });
  }

  static void multiply_tiles(const TileProducts& p) {
    for (std::size_t n = 0; n < p.count; ++n) {
      for (std::size_t j = 0; j < p.height; ++j) {
        double* column = p.c[n] + j * p.width;
        std::fill_n(column, p.width, 0);
        for (std::size_t k = 0; k < p.depth; ++k) {
          const double factor = p.a[n][k * p.height + j];
          for (std::size_t i = 0; i < p.width; ++i) {
            column[i] += p.b[n][k * p.width + i] * factor;
          }
        }
      }
    }
  }

  static void multiply_squares(std::size_t side, const double* a, const double* b, double* c) {
    multiply_tiles({1, side, side, side, &a, &b, &c});
  }

  static void multiply_complex(const ComplexProducts& p) {
    using Complex = std::complex<double>;
    const auto* a = reinterpret_cast<const Complex*>(p.a);
    const auto* b = reinterpret_cast<const Complex*>(p.b);
    auto* c = reinterpret_cast<Complex*>(p.c);
    const std::size_t n = p.side;
    for (std::size_t index = 0; index < p.count * n * n; ++index) {
      Complex sum = p.keep == 0 ? 0 : p.keep * c[index];
      for (std::size_t k = 0; k < n; ++k) {
        sum += a[index / (n * n) * n * n + k * n + index % n] * b[index / n * n + k];
      }
      c[index] = sum;
    }
  }

  static void fill_uniform(double* values, std::size_t count, std::uint64_t seed) {
    std::mt19937_64 engine(seed);
    std::generate_n(values, count,
                    [&] { return static_cast<double>((engine() >> 11U) + 1) * 0x1p-53; });
  }

 private:
  std::size_t free_;
  mutable std::minstd_rand order_;
};

}  // namespace

std::unique_ptr<Accelerator> open_emulator(std::size_t memory_bytes) {
  return std::make_unique<BackEnd<EmulatedMachine>>(memory_bytes);
}

}  // namespace freesig::gpu
