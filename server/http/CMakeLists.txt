add_library(replicate_http STATIC exchange.cpp guard.cpp routes.cpp server.cpp)
target_link_libraries(replicate_http PUBLIC replicate_cli Threads::Threads PRIVATE Boost::headers Sodium::Sodium)

if(WIN32)
  # Asio needs these, and would otherwise warn that it assumes Windows 7. The Agones sidecar's client uses it too.
  target_link_libraries(replicate_http PUBLIC ws2_32 mswsock)
  target_compile_definitions(replicate_http PUBLIC _WIN32_WINNT=0x0A00)
endif()

if(NOT MSVC)
  # Beast takes far longer to optimise than it will ever run.
  set_property(SOURCE server.cpp PROPERTY COMPILE_OPTIONS -O1)
endif()
