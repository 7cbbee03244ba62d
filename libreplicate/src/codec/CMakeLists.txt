set(predictive_reading
  predictive/codebook.cpp predictive/delta.cpp predictive/delta_reader.cpp predictive/framing.cpp
  predictive/notes.cpp predictive/packet_reader.cpp predictive/predictive.cpp predictive/prefix_code.cpp
  predictive/received_samples.cpp)
set(predictive_writing
  predictive/delta_plan.cpp predictive/delta_writer.cpp predictive/packet_writer.cpp predictive/predictor.cpp
  predictive/recipient.cpp predictive/roster.cpp predictive/steady_writer.cpp)
set(predictive_learning predictive/block_trainer.cpp predictive/codebook_learner.cpp)
set(converting convert/converter.cpp convert/plan.cpp convert/table_converter.cpp)

replicate_add_layer(codec
  encoding.cpp ${converting}
  message/batch.cpp message/envelope.cpp message/message_encoder.cpp message/message_writer.cpp
  message/packed_packet.cpp message/pieces.cpp message/table.cpp message/table_builder.cpp message/table_parser.cpp
  packed/ack_packet.cpp packed/patches.cpp packed/state_packet.cpp packed/update_measurer.cpp packed/update_reader.cpp
  packed/update_writer.cpp packed/values.cpp packed/whole_values.cpp
  predictive/ack_packet.cpp predictive/input_column.cpp
  ${predictive_reading} ${predictive_writing} ${predictive_learning}
  reflect/json.cpp reflect/json_api.cpp reflect/json_reader.cpp reflect/path.cpp reflect/path_access.cpp
  reflect/value_api.cpp
  state/change_record.cpp state/collection_record.cpp state/object_state.cpp state/sample_layout.cpp
  state/type_codec.cpp state/variable_record.cpp state/vector_record.cpp
  tables/ack_packet.cpp tables/notes.cpp tables/state_packet.cpp tables/update_value_reader.cpp
  tables/update_value_writer.cpp
  value/blend.cpp value/collection.cpp value/collection_keys.cpp value/dynamic_string.cpp value/entry_tree.cpp
  value/fields.cpp value/input_rules.cpp value/operations.cpp value/pose.cpp value/remainders.cpp
  value/value.cpp value/vector.cpp value/vector_operations.cpp value/vector_versions.cpp
  protocol_generated.h)

add_custom_command(OUTPUT protocol_generated.h
  COMMAND ${flatc_target} --cpp --scoped-enums ${PROJECT_SOURCE_DIR}/schemas/protocol.fbs
  DEPENDS ${PROJECT_SOURCE_DIR}/schemas/protocol.fbs)
target_include_directories(replicate_codec SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(replicate_codec INTERFACE $<TARGET_OBJECTS:replicate_boost_json>)

# The packed encoding's small functions call each other for every update, so they are compiled as one.
set_target_properties(replicate_codec PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(packed/state_packet.cpp packed/update_reader.cpp packed/update_writer.cpp packed/values.cpp
  state/object_state.cpp state/type_codec.cpp state/change_record.cpp state/vector_record.cpp value/operations.cpp
  value/vector.cpp
  PROPERTIES UNITY_GROUP packed)
foreach(group converting predictive_reading predictive_writing predictive_learning)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
replicate_compile_together(replicate_codec
  message/ tables/ value/ packed/|state/ predictive/ reflect/path|reflect/value)
