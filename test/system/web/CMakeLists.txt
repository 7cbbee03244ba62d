# One program for all of replicate::web. It links the parts, so that a test can use the public API or reach inside.
replicate_add_test(web_test
  SOURCES
    frames_test.cpp
  LINK replicate_web_parts scenario_net replicate::replicate
  # UBSan needs free file descriptors to check a virtual call, and reports a fault when it gets none.
  LONG "WebSocket.StrangersCannotUseUpTheFileDescriptors")

set(websocket_tests websocket_flow_test.cpp websocket_limits_test.cpp websocket_protocol_test.cpp)
target_sources(web_test PRIVATE ${websocket_tests})
set_source_files_properties(${websocket_tests} PROPERTIES UNITY_GROUP websocket)
set_target_properties(web_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# These would each spend most of their time on the same headers.
set(common_tests addresses_test.cpp certificate_test.cpp limits_test.cpp playing_test.cpp)
target_sources(web_test PRIVATE ${common_tests})
replicate_add_schema(web_game_net SCHEMA web_game.fbs)
target_link_libraries(web_test PRIVATE web_game_net)
set_source_files_properties(${common_tests} frames_test.cpp PROPERTIES UNITY_GROUP common)
set_target_properties(web_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

if(REPLICATE_BUILD_PROGRAMS AND REPLICATE_BUILD_EXAMPLES)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  replicate_find_python(python_for_web cryptography)
  replicate_add_python_tests(programs PER METHOD ENVIRONMENT REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server>)
endif()

set(webtransport_tests webtransport_limits_test.cpp webtransport_network_test.cpp webtransport_session_test.cpp)
target_sources(web_test PRIVATE ${webtransport_tests})
set_source_files_properties(${webtransport_tests} PROPERTIES UNITY_GROUP webtransport)
