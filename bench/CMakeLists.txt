freesig_require(libbenchmark-dev benchmark CONFIG)
freesig_require(libopenblas-serial-dev OpenBLAS CONFIG)

add_executable(freesig_bench main.cpp fit.cpp jobs.cpp long_paths.cpp)
freesig_expose_headers(freesig_bench bench)
freesig_compile_options(freesig_bench -O1)
target_include_directories(freesig_bench SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
target_link_libraries(freesig_bench PRIVATE
  freesig::proofs_check freesig::io benchmark::benchmark ${OpenBLAS_LIBRARIES})
