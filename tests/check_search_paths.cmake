# Fails if a binary under FOLDERS would look for libraries in the current folder, as it does for an
# empty or a relative entry of its search path. READELF is that program.
list(TRANSFORM FOLDERS APPEND /*)
file(GLOB_RECURSE files ${FOLDERS})
set(searchers 0)
foreach(file IN LISTS files)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${READELF} --dynamic ${file}
    OUTPUT_VARIABLE section ERROR_QUIET)
  if(section MATCHES "Library r(un)?path: \\[([^\n]*)\\]")
    set(path ${CMAKE_MATCH_2})
    math(EXPR searchers "${searchers} + 1")
    if(NOT "${path}:" MATCHES "^((/|[$]ORIGIN)[^:]*:)+$")
      message(SEND_ERROR "${file} looks for libraries in '${path}'")
    endif()
  endif()
endforeach()
if(searchers EQUAL 0)
  message(SEND_ERROR "no search path was read, though the freesig program has one")
endif()
