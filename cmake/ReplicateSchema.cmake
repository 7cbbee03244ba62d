# replicate_add_schema(TARGET SCHEMA game.fbs [more.fbs ...] [NAMESPACE ns] [INCLUDE_DIRS dir ...]
#                      [ACCEPTS old.fbs ...])
#
# Whatever links TARGET can include "game.net.h". The header is written again when the generator, a schema or anything
# that a schema includes changes. TARGET brings only Replicate's headers, so that a game module can link it; a program
# links replicate::replicate as well.
#
# A host takes clients that have any of the older schemas in ACCEPTS. The build fails if a change would break one.
function(replicate_add_schema target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE" "SCHEMA;INCLUDE_DIRS;ACCEPTS")
  if(NOT arg_SCHEMA OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: replicate_add_schema(${target} SCHEMA game.fbs [more.fbs ...] [NAMESPACE ns] "
                        "[INCLUDE_DIRS dir ...] [ACCEPTS old.fbs ...])")
  endif()

  if(REPLICATE_GENERATOR MATCHES "-NOTFOUND$")
    message(FATAL_ERROR "No replicate-gen of this version was found that runs on the build machine. Install Replicate "
                        "for that machine too, and put its programs on the PATH or set REPLICATE_GENERATOR.")
  endif()

  set(schemas)
  foreach(schema IN LISTS arg_SCHEMA)
    cmake_path(ABSOLUTE_PATH schema NORMALIZE)
    list(APPEND schemas "${schema}")
  endforeach()
  set(options)
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND options -I "${folder}")
  endforeach()
  set(accepted)
  foreach(older IN LISTS arg_ACCEPTS)
    cmake_path(ABSOLUTE_PATH older NORMALIZE)
    list(APPEND accepted "${older}")
    list(APPEND options --accept "${older}")
  endforeach()
  if(arg_NAMESPACE)
    list(APPEND options --namespace ${arg_NAMESPACE})
  endif()

  list(GET schemas 0 first)
  cmake_path(GET first STEM LAST_ONLY stem)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}.generated")
  set(header "${output}/${stem}.net.h")
  add_custom_command(
    OUTPUT "${header}"
    COMMAND replicate::gen ${schemas} -o "${output}" --depfile "${header}.d" ${options}
    DEPENDS replicate::gen ${schemas} ${accepted}
    DEPFILE "${header}.d"
    COMMENT "Generating ${stem}.net.h"
    VERBATIM)

  # With a source, an interface library is built before whatever links it, from any directory.
  add_library(${target} INTERFACE "${header}")
  target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${output}>")
  target_link_libraries(${target} INTERFACE replicate::headers)
endfunction()
