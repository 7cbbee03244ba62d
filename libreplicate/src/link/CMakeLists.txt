replicate_add_layer(link
  custom_link.cpp endpoint.cpp memory_link.cpp random.cpp
  listener/sharded_link.cpp
  reliability/congestion.cpp reliability/rate_probe.cpp reliability/sent_packets.cpp
  secure/cipher.cpp secure/encryption_config.cpp secure/key_text.cpp secure/noise.cpp secure/plain_link.cpp
  secure/secure_client.cpp secure/secure_listener.cpp
  simulator/api.cpp simulator/conditioner.cpp simulator/in_flight_queue.cpp simulator/simulated_link.cpp)
target_link_libraries(replicate_link PRIVATE Sodium::Sodium)

if(REPLICATE_ENET)
  target_sources(replicate_link PRIVATE
    enet/address.cpp enet/all_addresses.cpp enet/connect.cpp enet/enet_link.cpp enet/library.cpp enet/name_lookup.cpp
    enet/receive_limits.cpp enet/reclaim_slots.cpp enet/reliable_queue.cpp enet/resend_timer.cpp enet/socket.cpp
    enet/udp_endpoint.cpp)
  include(${PROJECT_SOURCE_DIR}/cmake/ReplicateENet.cmake)
else()
  target_sources(replicate_link PRIVATE no_udp.cpp)
  set_property(TARGET replicate_link PROPERTY REPLICATE_LINKS_ENET FALSE)
endif()
replicate_compile_together(replicate_link secure/ simulator/ reliability/ enet/)
