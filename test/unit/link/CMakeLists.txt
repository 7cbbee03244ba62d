replicate_add_test(link_test
  SOURCES encryption_test.cpp memory_link_test.cpp sharded_link_test.cpp simulator_test.cpp transport_test.cpp
  LINK replicate_link replicate_base)
target_compile_definitions(link_test PRIVATE HAS_UDP=$<BOOL:${REPLICATE_ENET}>)
if(REPLICATE_ENET)
  target_sources(link_test PRIVATE enet_peer_test.cpp udp_test.cpp)
  target_link_libraries(link_test PRIVATE ENet::ENet)
else()
  target_sources(link_test PRIVATE no_udp_test.cpp)
endif()
