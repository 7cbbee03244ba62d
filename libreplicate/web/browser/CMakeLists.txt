# replicate::web for Emscripten: a client on the browser's own WebSocket and WebTransport.
add_library(replicate_web STATIC api.cpp transport.cpp ../url.cpp)
add_library(replicate::web ALIAS replicate_web)
set_target_properties(replicate_web PROPERTIES OUTPUT_NAME replicate-web EXPORT_NAME web)
target_include_directories(replicate_web PRIVATE .. ${PROJECT_SOURCE_DIR}/libreplicate/src PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>)
target_link_libraries(replicate_web PUBLIC replicate)

# Whatever links the library links these scripts too.
set(scripts connection.js dialer.js sockets.js)
set_property(TARGET replicate_web PROPERTY REPLICATE_SCRIPTS ${scripts})
set(installed_scripts ${CMAKE_INSTALL_LIBDIR}/replicate)
foreach(script IN LISTS scripts)
  set(path $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${installed_scripts}>)
  target_link_options(replicate_web INTERFACE --js-library=${path}/${script})
  set_property(TARGET replicate_web APPEND PROPERTY
    INTERFACE_LINK_DEPENDS $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${script}>)
endforeach()

if(REPLICATE_INSTALL)
  install(FILES ${scripts} DESTINATION ${installed_scripts})
  install(DIRECTORY include/replicate TYPE INCLUDE)
endif()
