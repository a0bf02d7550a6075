freesig_require("libgtest-dev libgmock-dev" GTest CONFIG)
freesig_require(librapidcheck-dev rapidcheck CONFIG)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
freesig_expose_headers(test_support tests)
freesig_compile_options(test_support -O0)
target_link_libraries(test_support PUBLIC
  freesig::core GTest::gtest GTest::gmock rapidcheck nlohmann_json::nlohmann_json)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS
  FREESIG_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  FREESIG_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/freesig")

# One program for the files directly in a folder: numerics/sd gives test_numerics_sd. Further
# arguments are the libraries it links.
function(freesig_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  string(REPLACE "/" "_" name ${folder})
  add_executable(test_${name} ${sources})
  freesig_compile_options(test_${name} -O0)
  target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

freesig_test(core)
freesig_test(combinatorics freesig::combinatorics)
freesig_test(io freesig::io)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} numerics/*)
list(FILTER entries EXCLUDE REGEX "\\.")
foreach(folder IN ITEMS numerics ${entries})
  freesig_test(${folder} freesig::numerics freesig::io Eigen3::Eigen hwy::hwy)
endforeach()
freesig_test(gpu freesig::proofs_check freesig::gpu)
freesig_find_cuda_module(test_gpu)
freesig_test(proofs_check freesig::proofs_check)
freesig_test(oracle freesig::oracle)
freesig_test(cli freesig::io)
if(TARGET test_cli)
  add_dependencies(test_cli freesig)
endif()

# Without libFuzzer the targets are only compiled, which keeps them in step with the parsers.
foreach(parser IN ITEMS number text npy ts arff reply)
  if(FREESIG_FUZZ)
    add_executable(fuzz_${parser} fuzz/${parser}.cpp)
    target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${parser} OBJECT fuzz/${parser}.cpp)
  endif()
  freesig_compile_options(fuzz_${parser})
  target_include_directories(fuzz_${parser} PRIVATE ${PROJECT_BINARY_DIR}/include/tests)
  target_link_libraries(fuzz_${parser} PRIVATE
    $<IF:$<STREQUAL:${parser},reply>,freesig::oracle,freesig::io>)
endforeach()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME package.install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME package.find_package COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${PROJECT_SOURCE_DIR}/examples/library ${CMAKE_CURRENT_BINARY_DIR}/library
  --build-generator ${CMAKE_GENERATOR}
  --build-options "-DCMAKE_PREFIX_PATH=${prefix};${CMAKE_PREFIX_PATH}"
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
  --test-command certify ${PROJECT_SOURCE_DIR}/examples/line.csv)
set_tests_properties(package.install PROPERTIES FIXTURES_SETUP installed)
# J_1(2), the kernel of a line of length 1.
set_tests_properties(package.find_package PROPERTIES
  FIXTURES_REQUIRED installed PASS_REGULAR_EXPRESSION "0[.]5767248077568733872024")
if(FREESIG_CLI)
  add_test(NAME package.search_paths COMMAND ${CMAKE_COMMAND} -DREADELF=${CMAKE_READELF}
    "-DFOLDERS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};${PROJECT_BINARY_DIR}/python/freesig;${prefix}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_search_paths.cmake)
  set_tests_properties(package.search_paths PROPERTIES FIXTURES_REQUIRED installed)
endif()
