# Lets a target, and those that link it, reach a top-level folder as "freesig/FOLDER/NAME.hpp".
function(freesig_expose_headers target folder)
  set(include_root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${include_root}/freesig)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include_root}/freesig/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${include_root}>)
endfunction()

# Contraction is off so that plain double arithmetic rounds alike on every processor.
function(freesig_compile_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Werror=switch -ffp-contract=off ${ARGN}
    # g++ 12 warns wrongly inside std::string (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

# One library for each top-level folder. Further arguments go to target_link_libraries.
function(freesig_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(freesig_${folder} STATIC ${sources})
  add_library(freesig::${folder} ALIAS freesig_${folder})
  freesig_expose_headers(freesig_${folder} ${folder})
  freesig_compile_options(freesig_${folder})
  target_compile_features(freesig_${folder} PUBLIC cxx_std_20)
  target_link_libraries(freesig_${folder} ${ARGN})

  # A Highway file includes itself once for each instruction set, so it must stand alone.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O3;-ffp-contract=fast"
    # Without fused multiply-add these gain little over the fallback, and double the compile time.
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
endfunction()

# Lets a program load the CUDA module, which lies beside it or, once installed, in the library folder.
function(freesig_find_cuda_module target)
  include(GNUInstallDirs)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH
    $ORIGIN $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
  if(TARGET freesig_cuda)
    add_dependencies(${target} freesig_cuda)
  endif()
endfunction()
