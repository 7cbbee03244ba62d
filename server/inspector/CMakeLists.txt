file(GLOB page CONFIGURE_DEPENDS page/*.css page/*.html page/*.js page/*.svg)
add_custom_command(
  OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=page.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${page} embed.cmake
  COMMENT "Embedding the inspector's page"
  VERBATIM)

add_library(replicate_inspector STATIC bandwidth_meter.cpp clients.cpp json.cpp layouts.cpp map.cpp
  object_pages.cpp objects.cpp query.cpp service.cpp ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
replicate_compile_together(replicate_inspector [a-z])
target_link_libraries(replicate_inspector PUBLIC replicate_http PRIVATE Boost::headers)
