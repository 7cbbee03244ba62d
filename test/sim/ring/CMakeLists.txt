replicate_add_schema(ring_net SCHEMA ring.fbs)

replicate_add_test(ring_test
  SOURCES invariant_checker.cpp match.cpp network.cpp
          figures_test.cpp lobby_test.cpp play_test.cpp random_test.cpp repair_test.cpp
  LINK ring_net replicate::replicate fmt::fmt)
target_compile_definitions(ring_test PRIVATE HAS_UDP=$<BOOL:${REPLICATE_ENET}>)
set_target_properties(ring_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT MSVC)
  # Unlike other tests, this one spends its time in its own loops.
  target_compile_options(ring_test PRIVATE -Og)
endif()
