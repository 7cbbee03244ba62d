set(built_in_file ${PROJECT_SOURCE_DIR}/schemas/replicate.fbs)
file(READ ${built_in_file} built_in_schema)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_file})
configure_file(text/built_in.cpp.in built_in.cpp @ONLY)

# A static library gives a game only the object files that it calls, so these must not be merged into a unity build.
set(sources
  characters.cpp declarations.cpp diagnostics.cpp fingerprint.cpp load_binary.cpp model.cpp nesting.cpp
  schema_api.cpp
  accepted.cpp compatibility.cpp field_changes.cpp field_pairing.cpp
  rules/attributes.cpp rules/build.cpp rules/contents.cpp rules/flattener.cpp rules/layout.cpp rules/member_order.cpp
  rules/quantisation.cpp rules/size_check.cpp rules/symbol_table.cpp rules/table_rules.cpp rules/variables.cpp
  text/lint.cpp text/load_text.cpp text/parser.cpp text/schema_files.cpp text/source_map.cpp text/sources.cpp
  text/text_api.cpp)
replicate_add_layer(schema ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
target_link_libraries(replicate_schema PUBLIC ${flatbuffers_library})

if(NOT MSVC)
  # A schema is loaded once, so the time to compile the loader matters more than its speed.
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
