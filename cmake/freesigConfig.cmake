# The libraries are static, so a program that links them needs what they link.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt CONFIG)
find_dependency(hwy CONFIG)
find_dependency(date CONFIG)
list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_dependency(FLINT 2.9)
find_dependency(CSV)
list(POP_FRONT CMAKE_MODULE_PATH)

include(${CMAKE_CURRENT_LIST_DIR}/freesigTargets.cmake)
