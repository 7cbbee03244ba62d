add_executable(replicate-bench-sockets
  load.cpp lossy_line.cpp main.cpp pipe.cpp server.cpp timed_link.cpp udp_stub_clients.cpp
  ../stub_clients.cpp ../real_client.cpp)
# Of the library's private headers it uses only the Link interface, which needs no hidden symbol.
target_include_directories(replicate-bench-sockets PRIVATE ${PROJECT_SOURCE_DIR}/libreplicate/src)
target_link_libraries(replicate-bench-sockets PRIVATE bench_common bench_net replicate_cli_endpoints)

# These check the replicas and that nobody is dropped, not the time.
add_test(NAME Bench.sockets_converge_on_two_threads COMMAND replicate-bench-sockets --clients 40 --seconds 1 --threads 2)
if(TARGET replicate::web)
  add_test(NAME Bench.sockets_converge_over_webtransport
    COMMAND replicate-bench-sockets --transport webtransport --scene match --clients 20 --seconds 1)
  # The clients run at the lowest priority, so a test that compiles beside them could make their handshakes time out.
  set_tests_properties(Bench.sockets_converge_over_webtransport PROPERTIES RUN_SERIAL ON)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME Bench.one_port_holds_5000_idle_clients COMMAND replicate-bench-sockets --idle --seconds 1)
  set_tests_properties(Bench.one_port_holds_5000_idle_clients PROPERTIES
    RUN_SERIAL ON SKIP_REGULAR_EXPRESSION "raise the limit on open files")
endif()
