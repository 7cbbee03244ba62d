set(built_in_file ${PROJECT_SOURCE_DIR}/schemas/replicate.fbs)
file(READ ${built_in_file} built_in_schema)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_file})
configure_file(built_in.cpp.in built_in.cpp @ONLY)

set(sources
  attributes.cpp build.cpp catalogue.cpp characters.cpp declarations.cpp fingerprint.cpp flattener.cpp layout.cpp
  load.cpp mistakes.cpp outline.cpp parser.cpp precision.cpp proofread.cpp schema_api.cpp sizes.cpp sources.cpp
  table_rules.cpp)
replicate_add_layer(schema ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
target_link_libraries(replicate_schema PUBLIC ${flatbuffers_library})

if(NOT MSVC)
  # A schema is loaded once, so the time to compile the loader matters more than its speed.
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
