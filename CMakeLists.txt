cmake_minimum_required(VERSION 3.22)
project(freesig VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Certified Schwinger-Dyson and signature kernels on paths")

option(FREESIG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FREESIG_CLI "Build the freesig program" ${PROJECT_IS_TOP_LEVEL})
option(FREESIG_PYTHON "Build the Python package, which needs nanobind" OFF)
option(FREESIG_CUDA "Build the CUDA back end, if nvcc is found" ${PROJECT_IS_TOP_LEVEL})
option(FREESIG_BENCH "Build the benchmarks" OFF)
option(FREESIG_FUZZ "Link the fuzz targets with libFuzzer; use the fuzz preset" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# To rewrite a search path on installing, CMake pads it with empty entries, and the loader takes
# those for the current folder. So a binary is built with the path that it is installed with.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_program(FREESIG_CCACHE ccache)
if(FREESIG_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${FREESIG_CCACHE})
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Layers)
include(Dependencies)

# These are all headers, so an installed copy of freesig has no need of them.
set(boost $<BUILD_INTERFACE:Boost::headers>)
set(eigen $<BUILD_INTERFACE:Eigen3::Eigen>)
set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

freesig_layer(core PUBLIC fmt::fmt Threads::Threads PRIVATE ${boost} FLINT::FLINT)
freesig_layer(combinatorics PUBLIC freesig::core)
freesig_layer(numerics PUBLIC freesig::combinatorics
  PRIVATE FLINT::FLINT ${boost} ${eigen} hwy::hwy)
# A cell's few doubles are slower shuffled into vectors than left in scalar registers.
set_property(SOURCE numerics/sd/diagram_simd.cpp numerics/sd/audited_simd.cpp APPEND PROPERTY
  COMPILE_OPTIONS -fno-tree-vectorize -fno-tree-slp-vectorize)
# Numbers of several doubles rely on each sum and product being rounded as written.
set_property(SOURCE numerics/sig/words_sweep_simd.cpp numerics/sd/wide_simd.cpp APPEND PROPERTY
  COMPILE_OPTIONS -ffp-contract=off)
add_subdirectory(gpu)
freesig_layer(io PUBLIC freesig::core PRIVATE CSV::CSV date::date-tz)
freesig_layer(proofs_check PUBLIC freesig::numerics PRIVATE ${boost} ${eigen})
freesig_layer(oracle PUBLIC freesig::numerics PRIVATE freesig::proofs_check ${json})
# The oracle leaves its arithmetic to numerics, so optimising it further only slows the build.
target_compile_options(freesig_oracle PRIVATE -O1)

if(FREESIG_CLI)
  add_subdirectory(cli)
endif()
if(FREESIG_PYTHON)
  add_subdirectory(python)
endif()
if(FREESIG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(FREESIG_BENCH)
  add_subdirectory(bench)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(Install)
endif()
