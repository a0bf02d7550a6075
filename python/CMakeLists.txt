find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The build tree holds an importable package too, so that tests need no second build.
set(package ${CMAKE_CURRENT_BINARY_DIR}/freesig)
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB modules CONFIGURE_DEPENDS freesig/*.py freesig/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/freesig ${package}/bin/freesig SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(python_bindings NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(python_bindings PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
freesig_expose_headers(python_bindings python)
freesig_compile_options(python_bindings)
target_compile_definitions(python_bindings PRIVATE FREESIG_VERSION="${PROJECT_VERSION}")
target_link_libraries(python_bindings PRIVATE freesig::proofs_check freesig::oracle freesig::io)

nanobind_add_stub(python_stub
  MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS python_bindings)
add_custom_target(freesig_python DEPENDS python_stub freesig)

install(TARGETS python_bindings DESTINATION freesig COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${package}/_core.pyi DESTINATION freesig COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS freesig DESTINATION freesig/bin COMPONENT python EXCLUDE_FROM_ALL)
