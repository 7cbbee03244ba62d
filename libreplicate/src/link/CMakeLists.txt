replicate_add_layer(link
  congestion.cpp custom_link.cpp endpoint.cpp half_open.cpp memory_link.cpp name_lookup.cpp random.cpp
  sent_packets.cpp sharded_link.cpp
  enet/address.cpp enet/all_addresses.cpp enet/dial.cpp enet/enet_link.cpp enet/free_slots.cpp enet/library.cpp
  enet/reliable_queue.cpp enet/resend_timer.cpp enet/socket.cpp enet/udp_endpoint.cpp enet/waiting_room.cpp
  secure/cipher.cpp secure/keys.cpp secure/noise.cpp secure/plain_link.cpp secure/secure_caller.cpp
  secure/secure_listener.cpp secure/security.cpp
  simulator/api.cpp simulator/lane.cpp simulator/path.cpp simulator/simulated_link.cpp
  token/api.cpp token/checker.cpp token/claims.cpp token/jwk.cpp token/keys.cpp token/text.cpp)
target_link_libraries(replicate_link PRIVATE Sodium::Sodium)
include(${PROJECT_SOURCE_DIR}/cmake/ReplicateENet.cmake)
target_sources(replicate_link INTERFACE $<TARGET_OBJECTS:replicate_boost_json>)
