include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/freesig)
foreach(layer IN ITEMS core combinatorics numerics gpu io proofs_check oracle)
  set_target_properties(freesig_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS freesig_${layer} EXPORT freesig INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()

# The headers that the manual names, and then all that they include.
set(headers
  combinatorics/moments.hpp combinatorics/wick.hpp core/cancellation.hpp core/error.hpp
  core/polynomial.hpp core/series.hpp gpu/open.hpp io/read.hpp io/write.hpp
  numerics/certified.hpp numerics/features.hpp numerics/fock/solver.hpp numerics/gradient.hpp numerics/kernel.hpp
  numerics/fitting.hpp numerics/lifts.hpp numerics/paired.hpp numerics/prefixes.hpp
  numerics/random/development.hpp numerics/random/fractional_brownian.hpp
  numerics/random/monte_carlo.hpp numerics/schemes.hpp numerics/signature.hpp
  oracle/matcher.hpp proofs_check/printed_schemes.hpp proofs_check/registry.hpp)
set(installed_headers "")
while(headers)
  list(POP_FRONT headers header)
  if(NOT header IN_LIST installed_headers)
    list(APPEND installed_headers ${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/freesig/${folder})
    file(STRINGS ${header} includes REGEX "^#include \"freesig/")
    list(TRANSFORM includes REPLACE "^#include \"freesig/(.*)\".*" "\\1")
    list(APPEND headers ${includes})
  endif()
endwhile()

if(TARGET freesig_cuda)
  install(TARGETS freesig_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
if(FREESIG_CLI)
  install(TARGETS freesig)
endif()
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

install(EXPORT freesig NAMESPACE freesig:: FILE freesigTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(freesigConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/freesigConfig.cmake cmake/FindFLINT.cmake cmake/FindCSV.cmake
  ${PROJECT_BINARY_DIR}/freesigConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build[^/]*/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
