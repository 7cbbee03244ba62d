set(objects
  world.cpp objects/object_pool.cpp objects/rewind_history.cpp objects/store.cpp interest/grid.cpp
  interest/hierarchy.cpp interest/kernels.cpp interest/octree.cpp interest/relevance.cpp interest/spatial_index.cpp
  interest/visibility_rules.cpp)
set(sending
  messages/message_router.cpp replication/acknowledgements.cpp replication/postponed_updates.cpp
  replication/fragment_sender.cpp replication/loading.cpp replication/packet_builder.cpp
  replication/priority_accumulator.cpp replication/scheduler.cpp replication/send_pass.cpp
  replication/state_sender.cpp replication/transfer_builder.cpp replication/update_cache.cpp
  replication/update_collector.cpp replication/view.cpp)
set(receiving
  host.cpp host_api.cpp settings.cpp messages/input_queue.cpp messages/request_handler.cpp
  session/connection_table.cpp session/handshake.cpp session/packet_receiver.cpp)
set(calls world_api.cpp inspection/bandwidth_profiler.cpp inspection/explanation.cpp inspection/inspect_api.cpp)
replicate_add_layer(host ${objects} ${sending} ${receiving} ${calls})

# Each list is compiled as one translation unit. That lets its hot loops inline across files, and parses the headers
# once. One unit for the whole layer would make every edit wait for all of it.
set_target_properties(replicate_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group objects sending receiving calls)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
