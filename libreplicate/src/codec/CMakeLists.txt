replicate_add_layer(codec
  blend.cpp encoding.cpp envelope.cpp image.cpp input_rules.cpp json.cpp json_reader.cpp owned_value.cpp
  packed_reply.cpp packed_state.cpp packed_update_reader.cpp packed_update_sizes.cpp packed_update_writer.cpp
  packed_value.cpp path.cpp path_access.cpp pieces.cpp plan.cpp record.cpp table_reader.cpp table_writer.cpp
  tables_reply.cpp tables_state.cpp value.cpp value_api.cpp vector.cpp vector_versions.cpp
  protocol_generated.h)

add_custom_command(OUTPUT protocol_generated.h
  COMMAND flatbuffers::flatc --cpp --scoped-enums ${PROJECT_SOURCE_DIR}/schemas/protocol.fbs
  DEPENDS ${PROJECT_SOURCE_DIR}/schemas/protocol.fbs)
target_include_directories(replicate_codec SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# A target of its own, so that the programs can link it too without compiling it again.
replicate_add_layer(boost_json boost_json.cpp)
# Warnings about Boost's own code, such as GCC's after inlining, are not ours to fix.
target_compile_options(replicate_boost_json PRIVATE -w)
target_sources(replicate_codec INTERFACE $<TARGET_OBJECTS:replicate_boost_json>)

# The packed encoding's small functions call each other for every update, so they are compiled as one.
set_target_properties(replicate_codec PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(packed_state.cpp packed_update_reader.cpp packed_update_writer.cpp packed_value.cpp
  image.cpp plan.cpp record.cpp vector.cpp
  PROPERTIES UNITY_GROUP packed)
