# One program for all of replicate::web. It links the parts, so that a test can use the public API or reach inside.
replicate_add_test(web_test
  SOURCES
    frames_test.cpp
  LINK replicate_web_parts scenario_net replicate::replicate)

set(websocket_tests websocket_flow_test.cpp websocket_limits_test.cpp websocket_protocol_test.cpp)
target_sources(web_test PRIVATE ${websocket_tests})
set_source_files_properties(${websocket_tests} PROPERTIES UNITY_GROUP websocket)
set_target_properties(web_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
