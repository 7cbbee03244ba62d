replicate_add_layer(host
  host.cpp host_api.cpp settings.cpp world.cpp world_api.cpp
  inspection/bandwidth_profiler.cpp inspection/explanation.cpp inspection/inspect_api.cpp
  interest/grid.cpp interest/hierarchy.cpp interest/kernels.cpp interest/octree.cpp interest/relevance.cpp
  interest/spatial_index.cpp interest/visibility_rules.cpp
  messages/input_queue.cpp messages/message_router.cpp messages/request_handler.cpp
  objects/object_pool.cpp objects/rewind_history.cpp objects/store.cpp
  replication/acknowledgements.cpp replication/deferred_updates.cpp replication/fragment_sender.cpp replication/loading.cpp
  replication/priority_accumulator.cpp replication/scheduler.cpp replication/send_pass.cpp
  replication/state_sender.cpp replication/update_cache.cpp replication/view.cpp
  session/connection_table.cpp session/handshake.cpp session/packet_receiver.cpp)
# One translation unit compiles in a third of the time, and lets the hot loops inline across files.
set_target_properties(replicate_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
