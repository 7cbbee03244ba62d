set(built_in_file ${PROJECT_SOURCE_DIR}/schemas/replicate.fbs)
file(READ ${built_in_file} built_in_schema)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_file})
configure_file(text/built_in.cpp.in built_in.cpp @ONLY)

set(sources
  characters.cpp declarations.cpp diagnostics.cpp fingerprint.cpp load_binary.cpp model.cpp nesting.cpp
  schema_api.cpp
  accepted.cpp compatibility.cpp field_changes.cpp field_pairing.cpp
  rules/attributes.cpp rules/build.cpp rules/contents.cpp rules/flattener.cpp rules/layout.cpp rules/member_order.cpp
  rules/quantisation.cpp rules/size_check.cpp rules/symbol_table.cpp rules/table_rules.cpp rules/variables.cpp
  text/lint.cpp text/load_text.cpp text/parser.cpp text/schema_files.cpp text/source_map.cpp text/sources.cpp
  text/text_api.cpp)
replicate_add_layer(schema ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
# A game that never reads .fbs text links neither the first unit nor FlatBuffers' parser.
replicate_compile_together(replicate_schema text/ accepted|compatibility|field_ rules/ [a-z])
target_link_libraries(replicate_schema PUBLIC ${flatbuffers_library})

if(NOT MSVC)
  # A schema is loaded once, so the time to compile the loader matters more than its speed.
  target_compile_options(replicate_schema PRIVATE $<$<NOT:$<CONFIG:Debug,MinSizeRel>>:-O1>)
endif()
