set(world world.cpp objects/change_tracker.cpp objects/object_pool.cpp objects/rewind_history.cpp
  objects/sample_history.cpp objects/store.cpp)
set(versions versions/mismatch.cpp versions/projection.cpp)
set(grid interest/grid.cpp interest/kernels.cpp interest/octree.cpp interest/space_grids.cpp interest/spatial_index.cpp)
set(relevance interest/attachments.cpp interest/hierarchy.cpp interest/relevance.cpp interest/visibility_rules.cpp)
set(scheduling
  replication/annotator.cpp replication/postponed_updates.cpp replication/priority_accumulator.cpp
  replication/scheduler.cpp
  replication/steady_collector.cpp replication/update_cache.cpp replication/update_collector.cpp
  replication/updates_in_flight.cpp replication/usual_deltas.cpp replication/view.cpp)
set(sending
  messages/message_router.cpp replication/acknowledgements.cpp replication/fragment_sender.cpp
  replication/learning.cpp replication/loading.cpp replication/packet_builder.cpp
  replication/send_pass.cpp replication/state_sender.cpp
  replication/transfer_builder.cpp replication/travels.cpp)
set(receiving
  messages/input_queue.cpp messages/request_handler.cpp session/connection_table.cpp session/handshake.cpp
  session/packet_receiver.cpp)
set(calls
  host.cpp host_api.cpp lag_compensation.cpp settings.cpp world_api.cpp inspection/bandwidth_profiler.cpp
  inspection/explanation.cpp inspection/inspect_api.cpp)
set(saving saves/capture.cpp saves/restore.cpp saves/save_api.cpp saves/users.cpp)
set(save_format
  saves/consistency.cpp saves/decoded_save.cpp saves/load_plan.cpp saves/records.cpp saves/value_reader.cpp
  saves/value_writer.cpp)

# Each list is compiled as one translation unit. That lets its hot loops inline across files, and parses the headers
# once. One unit for the whole layer would make every edit wait for all of it.
# The one file that is in no list includes the system's own headers, whose macros the others are spared.
replicate_add_layer(host saves/save_file.cpp save_generated.h)
add_custom_command(OUTPUT save_generated.h
  COMMAND ${flatc_target} --cpp --scoped-enums ${PROJECT_SOURCE_DIR}/schemas/save.fbs
  DEPENDS ${PROJECT_SOURCE_DIR}/schemas/save.fbs)
target_include_directories(replicate_host SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(replicate_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group world versions grid relevance scheduling sending receiving calls saving save_format)
  target_sources(replicate_host PRIVATE ${${group}})
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
