replicate_add_layer(link
  custom_link.cpp endpoint.cpp half_open.cpp memory_link.cpp name_lookup.cpp random.cpp sharded_link.cpp
  enet/address.cpp enet/all_addresses.cpp enet/dial.cpp enet/enet_link.cpp enet/free_slots.cpp enet/library.cpp
  enet/reliable_queue.cpp enet/resend_timer.cpp enet/socket.cpp enet/udp_endpoint.cpp enet/waiting_room.cpp
  reliability/congestion.cpp reliability/sent_packets.cpp
  secure/cipher.cpp secure/keys.cpp secure/noise.cpp secure/plain_link.cpp secure/secure_caller.cpp
  secure/secure_listener.cpp secure/security.cpp
  simulator/api.cpp simulator/lane.cpp simulator/path.cpp simulator/simulated_link.cpp)
target_link_libraries(replicate_link PRIVATE Sodium::Sodium)
include(${PROJECT_SOURCE_DIR}/cmake/ReplicateENet.cmake)
