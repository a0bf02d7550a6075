# find_package, failing with the name of the Debian package to install.
macro(freesig_require debian_package name)
  find_package(${name} ${ARGN})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR
      "freesig needs ${name}. On Debian or Ubuntu: apt-get install ${debian_package}\n"
      "`./dev run` in a checkout installs all that is missing.")
  endif()
endmacro()

find_package(Threads REQUIRED)
freesig_require(libboost-dev Boost 1.74 CONFIG)
freesig_require("libflint-dev (and libflint-arb-dev before FLINT 3)" FLINT 2.9)
freesig_require(libeigen3-dev Eigen3 CONFIG)
freesig_require(libhwy-dev hwy CONFIG)
freesig_require(libfmt-dev fmt CONFIG)
freesig_require(libcsv-dev CSV)
freesig_require(libhowardhinnant-date-dev date CONFIG)
freesig_require(nlohmann-json3-dev nlohmann_json CONFIG)
