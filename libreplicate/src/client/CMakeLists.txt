replicate_add_layer(client
  client.cpp client_api.cpp json_api.cpp replication_session.cpp
  connection/ack_pacer.cpp connection/host_connection.cpp
  interpolation/interpolation_buffer.cpp interpolation/interpolation_clock.cpp interpolation/object_timelines.cpp
  interpolation/playout_queue.cpp
  messages/pending_requests.cpp
  notices/notice_queue.cpp
  prediction/corrections.cpp prediction/input_buffer.cpp prediction/input_clock.cpp prediction/predicted_spawns.cpp
  prediction/predictor.cpp
  replicas/attached_poses.cpp replicas/bundle_receiver.cpp replicas/fragment_receiver.cpp replicas/reference_index.cpp
  replicas/replica_lookup.cpp replicas/replica_table.cpp replicas/replicas.cpp replicas/state_receiver.cpp)
set_target_properties(replicate_client PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(json_api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
