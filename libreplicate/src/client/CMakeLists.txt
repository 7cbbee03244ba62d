replicate_add_layer(client
  client.cpp client_api.cpp clock.cpp errands.cpp line.cpp notice_queue.cpp predictor.cpp provisionals.cpp
  referrers.cpp replicas.cpp reply_pacer.cpp session.cpp shelf.cpp state_receiver.cpp steering.cpp timeline.cpp
  trail.cpp)
set_target_properties(replicate_client PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
