# replicate::web: WebTransport and WebSocket, built on the core's public headers. The target exists only where it can be
# built, so other folders test for it with `if(TARGET replicate::web)`.
if(EMSCRIPTEN)
  add_subdirectory(browser)
  return()
endif()
if(NOT LINUX)
  message(STATUS "Skipping replicate::web, whose listeners and native client need Linux")
  return()
endif()
find_package(WebLibraries QUIET)
if(NOT WebLibraries_FOUND)
  message(STATUS "Skipping replicate::web, which needs ${WebLibraries_MISSING}")
  return()
endif()

# The parts are an object library, so that tests and fuzzers can reach what the library does not export.
add_library(replicate_web_parts OBJECT
  api.cpp context.cpp handshakes.cpp name_lookup.cpp socket.cpp socket_address.cpp url.cpp
  tls/certificate.cpp tls/client_trust.cpp tls/server_certificate.cpp tls/session.cpp)
set_target_properties(replicate_web_parts PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# Of the core's sources, only the inline headers in common/ are used.
target_include_directories(replicate_web_parts PUBLIC . include ${PROJECT_SOURCE_DIR}/libreplicate/src)
target_link_libraries(replicate_web_parts PUBLIC replicate_headers Boost::headers WebLibraries::WebLibraries)
add_subdirectory(websocket)
add_subdirectory(webtransport)

add_library(replicate_web)
add_library(replicate::web ALIAS replicate_web)
# A game module links only replicate::headers, and calls the server's copy of this library too.
target_include_directories(replicate_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(replicate_web PUBLIC replicate
  PRIVATE $<BUILD_INTERFACE:replicate_web_parts> $<INSTALL_INTERFACE:WebLibraries::WebLibraries>)
set_target_properties(replicate_web PROPERTIES
  OUTPUT_NAME replicate-web EXPORT_NAME web VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
  # A thread that looks a name up may outlive its client, so the code must stay when a plug-in is unloaded.
  set(exports ${PROJECT_SOURCE_DIR}/libreplicate/exports.map)
  target_link_options(replicate_web PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
  set_property(TARGET replicate_web APPEND PROPERTY LINK_DEPENDS ${exports})
endif()
