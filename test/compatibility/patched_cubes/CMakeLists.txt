# Cubes after a patch that adds a field, a table and an enum value. Its schema is made from today's, so that it follows
# every change to that.
set(cubes ${PROJECT_SOURCE_DIR}/examples/cubes)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cubes}/cubes.fbs)
file(READ ${cubes}/cubes.fbs text)
string(REGEX REPLACE "(enum Species[^}]*) }" "\\1, Wolf }" text "${text}")
string(REGEX REPLACE "(table Thing [^}]*)}" "\\1  age: uint;\n}" text "${text}")
string(APPEND text "\ntable Almanac (object, audience: \"everyone\") { wind: uint; }\n")
file(CONFIGURE OUTPUT cubes.fbs CONTENT "${text}" @ONLY)
configure_file(${cubes}/kill_cam.fbs kill_cam.fbs COPYONLY)
replicate_add_schema(patched_cubes_net
  SCHEMA ${CMAKE_CURRENT_BINARY_DIR}/cubes.fbs ${CMAKE_CURRENT_BINARY_DIR}/kill_cam.fbs)

set(sources)
foreach(library cubes_rules cubes_host)
  get_target_property(names ${library} SOURCES)
  list(APPEND sources ${names})
endforeach()
list(TRANSFORM sources PREPEND ${cubes}/)
replicate_add_module(patched_cubes module.cpp ${sources})
target_include_directories(patched_cubes PRIVATE ${cubes})
target_link_libraries(patched_cubes PRIVATE patched_cubes_net)
set_target_properties(patched_cubes PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
