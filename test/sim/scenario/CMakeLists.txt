replicate_add_schema(scenario_net SCHEMA scenario.fbs add_on.fbs)

# The harness is in this folder, and the tests are in a subfolder for each subject.
file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
replicate_add_test(scenario_test
  SOURCES allocations.cpp peer.cpp rules.cpp scenario.cpp ../../support/memory_transport.cpp ${tests}
  LINK scenario_net replicate::replicate ${flatbuffers_library}
  LONG "*.APacketCutAtAnyLength*:*.ChangedBytesHarmNobodyElse*")
# Compiled alone, each file would spend most of its time on the same headers and templates. Compiled all as one, they
# would make every edit slow.
set_target_properties(scenario_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)

# The same scenarios on the wire of release 1.0.
add_test(NAME scenario.wire_level_1 COMMAND scenario_test)
set_tests_properties(scenario.wire_level_1 PROPERTIES ENVIRONMENT WIRE_LEVEL=1 LABELS long TIMEOUT 900)
