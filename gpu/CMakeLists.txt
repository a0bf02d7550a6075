# This layer takes headers from those above it but links none of them, so that it can travel to a
# machine that has only the CUDA toolkit.
add_library(freesig_gpu STATIC cases.cpp emulator.cpp open_cuda.cpp)
add_library(freesig::gpu ALIAS freesig_gpu)
foreach(folder IN ITEMS core numerics gpu)
  freesig_expose_headers(freesig_gpu ${folder})
endforeach()
freesig_compile_options(freesig_gpu -O2)
target_compile_features(freesig_gpu PUBLIC cxx_std_20)
target_link_libraries(freesig_gpu PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})

add_executable(freesig_gpu_check EXCLUDE_FROM_ALL check_main.cpp)
target_link_libraries(freesig_gpu_check PRIVATE freesig::gpu)

if(FREESIG_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT FREESIG_CUDA OR NOT CMAKE_CUDA_COMPILER)
  return()
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "The CUDA back end needs C++20, and so CUDA 12; building without it")
  return()
endif()
find_package(CUDAToolkit REQUIRED)

# CMake knows this flag only from 3.25.2.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
add_library(freesig_cuda MODULE cuda_module.cu)
target_include_directories(freesig_cuda PRIVATE $<TARGET_PROPERTY:freesig_gpu,INCLUDE_DIRECTORIES>)
target_compile_options(freesig_cuda PRIVATE --expt-relaxed-constexpr
  -Werror=cross-execution-space-call
  # Loops over the inner states of a one-state vertex are empty on purpose.
  --diag-suppress=186)
target_link_libraries(freesig_cuda PRIVATE CUDA::cublas CUDA::curand)
set_target_properties(freesig_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
freesig_find_cuda_module(freesig_gpu_check)
