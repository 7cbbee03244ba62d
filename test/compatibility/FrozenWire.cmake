# Builds each release's `wire` program, which plays its tapes. It needs no socket, so every platform can run it.
file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/[0-9]*)

foreach(release IN LISTS releases)
  set(frozen ${CMAKE_CURRENT_LIST_DIR}/${release})
  replicate_add_schema(frozen_net_${release} SCHEMA ${frozen}/game.fbs)
  file(GLOB wire_sources CONFIGURE_DEPENDS ${frozen}/wire*.cpp)
  add_executable(frozen_wire_${release} ${wire_sources} ${CMAKE_CURRENT_LIST_DIR}/wire_level.cpp)
  target_link_libraries(frozen_wire_${release} PRIVATE frozen_net_${release} replicate::replicate)
  target_compile_definitions(frozen_wire_${release} PRIVATE rep_client_create=create_client_at_wire_level)
  set_target_properties(frozen_wire_${release} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/compatibility)
  if(NOT MSVC)
    # Frozen code cannot be mended for a later compiler's warnings, nor for a standard header that it does not name.
    target_compile_options(frozen_wire_${release} PRIVATE -O0 -Wno-error -U_LIBCPP_REMOVE_TRANSITIVE_INCLUDES)
  endif()
endforeach()
