# Finds a program for the build to run. A cross build's search paths may hold the target's copy, so each candidate is
# tried.
include_guard()

function(replicate_runs_and_is_of_version result program)
  execute_process(COMMAND ${program} --version RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_QUIET TIMEOUT 30)
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" said "${said}")
  if(NOT status EQUAL 0 OR (version AND NOT said VERSION_EQUAL version))
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# replicate_find_build_tool(VARIABLE NAME VERSION [HINTS folders...])
#
# Caches in VARIABLE the path of a program that runs on this machine and reports VERSION. An empty VERSION allows any.
function(replicate_find_build_tool variable name version)
  find_program(${variable} ${name} ${ARGN} NO_CMAKE_FIND_ROOT_PATH VALIDATOR replicate_runs_and_is_of_version
    DOC "A ${name} that runs on the build machine")
endfunction()
