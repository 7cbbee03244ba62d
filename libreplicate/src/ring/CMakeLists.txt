replicate_add_layer(ring
  lobby.cpp match_session.cpp ring.cpp ring_api.cpp settings.cpp
  film/film_fields.cpp film/film_reader.cpp film/film_writer.cpp film_generated.h
  lockstep/desync_detector.cpp lockstep/input_log.cpp lockstep/input_sampler.cpp lockstep/token_passer.cpp
  network/messages.cpp network/peer_links.cpp
  recovery/recovery.cpp recovery/ring_order.cpp)
set_target_properties(replicate_ring PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_custom_command(OUTPUT film_generated.h
  COMMAND ${flatc_target} --cpp --scoped-enums ${PROJECT_SOURCE_DIR}/schemas/film.fbs
  DEPENDS ${PROJECT_SOURCE_DIR}/schemas/film.fbs)
target_include_directories(replicate_ring SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
