add_library(replicate_http STATIC exchange.cpp guard.cpp routes.cpp server.cpp)
target_link_libraries(replicate_http PUBLIC replicate_cli Threads::Threads PRIVATE Boost::headers Sodium::Sodium)

if(NOT MSVC)
  # Beast takes far longer to optimise than it will ever run.
  set_property(SOURCE server.cpp PROPERTY COMPILE_OPTIONS -O1)
endif()
