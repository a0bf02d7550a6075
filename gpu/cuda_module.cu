// The CUDA machine. It is a module of its own, loaded on request, so that no other use of freesig
// needs the CUDA libraries or waits for them to load.

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <curand.h>

#include <algorithm>
#include <memory>
#include <string>
#include <type_traits>

#include "freesig/gpu/back_end.hpp"

namespace freesig::gpu {
namespace {

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    cudaGetLastError();  // or the next launch would report this error again
    throw LimitError(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
  }
}

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw LimitError(std::string("cuBLAS could not ") + action + ": " +
                     cublasGetStatusString(status));
  }
}

void check(curandStatus_t status, const char* action) {
  if (status != CURAND_STATUS_SUCCESS) {
    throw LimitError(std::string("cuRAND could not ") + action + ": status " +
                     std::to_string(status));
  }
}

constexpr unsigned threads_per_block = 128;
// Four teams fill the shared memory of an H100's processor, and this leaves each enough registers.
constexpr unsigned threads_per_team = 96;
constexpr unsigned teams_per_processor = 4;

/// A kernel calls this only from code that every thread of the block reaches.
struct BlockTeam {
  template <class Body>
  FREESIG_INLINE void for_each([[maybe_unused]] unsigned count,
                               [[maybe_unused]] const Body& body) const {
#ifdef __CUDA_ARCH__
    for (unsigned index = threadIdx.x; index < count; index += threads_per_team) {
      body(index);
    }
    __syncthreads();
#endif
  }
};

template <class Body>
__global__ void __launch_bounds__(threads_per_block) run_items(std::size_t count, const Body body) {
  const std::size_t index = blockIdx.x * std::size_t{threads_per_block} + threadIdx.x;
  if (index < count) {
    body(index);
  }
}

template <class Body>
__global__ void __launch_bounds__(threads_per_team, teams_per_processor)
    run_teams(const Body body) {
  extern __shared__ double shared[];
  body(blockIdx.x, BlockTeam(), shared);
}

/// The first visible GPU. All work goes to the default stream, and so runs in order.
class CudaMachine {
 public:
  CudaMachine() {
    int devices = 0;
    check(cudaGetDeviceCount(&devices), "find a GPU and a recent enough driver");
    check(cudaGetDeviceProperties(&properties_, 0), "describe the GPU");
    if (properties_.major < 8) {
      throw LimitError(name() + " is too old: freesig needs compute capability 8.0 or later");
    }
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas), "start");
    blas_.reset(blas);
    curandGenerator_t generator = nullptr;
    check(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10), "start");
    generator_.reset(generator);
  }

  [[nodiscard]] std::string name() const { return properties_.name; }

  static std::size_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measure the free memory");
    return free;
  }
  static std::shared_ptr<void> allocate(std::size_t bytes) {
    void* block = nullptr;
    check(cudaMalloc(&block, bytes), "allocate memory");
    // Freeing fails only after an earlier error, which the next checked call reports.
    return {block, cudaFree};
  }
  static void upload(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) {
      check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "copy to the GPU");
    }
  }
  static void download(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) {
      check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "copy from the GPU");
    }
  }
  static void wait() { check(cudaDeviceSynchronize(), "finish a kernel"); }

  template <class Body>
  static void for_each(std::size_t count, const Body& body) {
    const auto blocks = static_cast<unsigned>((count + threads_per_block - 1) / threads_per_block);
    if (blocks > 0) {
      run_items<<<blocks, threads_per_block>>>(count, body);
      check(cudaGetLastError(), "launch a kernel");
    }
  }

  template <class Body>
  static void for_each_team(std::size_t count, std::size_t shared_doubles, const Body& body) {
    const std::size_t bytes = shared_doubles * sizeof(double);
    check(cudaFuncSetAttribute(run_teams<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(bytes)),
          "reserve enough shared memory for a tile");
    run_teams<<<static_cast<unsigned>(count), threads_per_team, bytes>>>(body);
    check(cudaGetLastError(), "launch a kernel");
  }

  void multiply_tiles(const TileProducts& p) {
    const double one = 1;
    const double zero = 0;
    const auto width = static_cast<int>(p.width);
    const auto height = static_cast<int>(p.height);
    check(cublasDgemmBatched(blas_.get(), CUBLAS_OP_N, CUBLAS_OP_T, width, height,
                             static_cast<int>(p.depth), &one, p.b, width, p.a, height, &zero, p.c,
                             width, static_cast<int>(p.count)),
          "multiply tiles");
  }

  void multiply_squares(std::size_t side, const double* a, const double* b, double* c) {
    const double one = 1;
    const double zero = 0;
    const auto n = static_cast<int>(side);
    check(
        cublasDgemm(blas_.get(), CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, &one, b, n, a, n, &zero, c, n),
        "multiply matrices");
  }

  void multiply_complex(const ComplexProducts& p) {
    const cuDoubleComplex one{1, 0};
    const cuDoubleComplex keep{p.keep, 0};
    const auto n = static_cast<int>(p.side);
    const auto stride = static_cast<long long>(p.side * p.side);
    check(cublasZgemmStridedBatched(blas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one,
                                    reinterpret_cast<const cuDoubleComplex*>(p.a), n, stride,
                                    reinterpret_cast<const cuDoubleComplex*>(p.b), n, stride, &keep,
                                    reinterpret_cast<cuDoubleComplex*>(p.c), n, stride,
                                    static_cast<int>(p.count)),
          "multiply matrices");
  }

  /// Numbers in (0, 1].
  void fill_uniform(double* values, std::size_t count, std::uint64_t seed) {
    check(curandSetPseudoRandomGeneratorSeed(generator_.get(), seed), "take a seed");
    check(curandSetGeneratorOffset(generator_.get(), 0), "restart its sequence");
    check(curandGenerateUniformDouble(generator_.get(), values, count), "draw numbers");
  }

 private:
  template <class Handle, class Status>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Status (*)(Handle)>;

  cudaDeviceProp properties_{};
  Owned<cublasHandle_t, cublasStatus_t> blas_{nullptr, cublasDestroy};
  Owned<curandGenerator_t, curandStatus_t> generator_{nullptr, curandDestroyGenerator};
};

}  // namespace
}  // namespace freesig::gpu

extern "C" freesig::Accelerator* freesig_new_cuda_back_end() {
  return new freesig::gpu::BackEnd<freesig::gpu::CudaMachine>();
}
