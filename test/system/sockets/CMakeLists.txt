# A program of its own, because it replaces the system's wall clock and resolver.
replicate_add_test(sockets_test
  SOURCES addresses_test.cpp goodbye_test.cpp system.cpp timing_test.cpp
  LINK scenario_net replicate::replicate)
set_target_properties(sockets_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
