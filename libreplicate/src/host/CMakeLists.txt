replicate_add_layer(host
  broadcast.cpp code_cache.cpp deferred_updates.cpp explanation.cpp grid.cpp hierarchy.cpp history.cpp host.cpp
  host_api.cpp inbox.cpp input_queue.cpp inspect_api.cpp kernels.cpp loading.cpp meter.cpp octree.cpp pool.cpp
  postbox.cpp relevance.cpp roster.cpp scene.cpp scheduler.cpp scheduler_debts.cpp settings.cpp space.cpp
  state_sender.cpp store.cpp transfers.cpp view.cpp world.cpp world_api.cpp)
# One translation unit compiles in a third of the time, and lets the hot loops inline across files.
set_target_properties(replicate_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
