# A game with a fork of ENet, for each way of linking the two. The library's objects stand in for a static Replicate.
add_library(fork_static OBJECT fork.c)
add_library(fork_shared SHARED fork.c)
# The game's reference to the fork is weak, which would not keep a shared one.
target_link_options(fork_shared INTERFACE LINKER:--no-as-needed)
set_target_properties(fork_shared PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(fork_game OBJECT main.c)
target_link_libraries(fork_game PRIVATE replicate::headers)

set(shared_replicate replicate::replicate)
get_directory_property(static_replicate DIRECTORY ${PROJECT_SOURCE_DIR}/libreplicate DEFINITION layers)
set(schema ${PROJECT_SOURCE_DIR}/examples/minimal/minimal.fbs)
foreach(ours shared static)
  foreach(fork static shared loaded)
    set(game ${fork}_fork_beside_${ours})
    add_executable(${game})
    target_link_libraries(${game} PRIVATE
      fork_game ${${ours}_replicate} $<TARGET_NAME_IF_EXISTS:fork_${fork}> ${CMAKE_DL_LIBS})
    set_target_properties(${game} PROPERTIES
      ENABLE_EXPORTS ON LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set(arguments ${schema})
    if(fork STREQUAL loaded)
      list(APPEND arguments $<TARGET_FILE:fork_shared>)
    endif()
    add_test(NAME consumer.${game} COMMAND ${game} ${arguments})
  endforeach()
endforeach()

# A fork that has taken the very file name of a shared ENet cannot be kept apart, and must be named as the cause.
if(ENet_LIBRARY MATCHES "[.]so$")
  add_library(fork_as_enet SHARED fork.c)
  set_target_properties(fork_as_enet PROPERTIES
    OUTPUT_NAME enet SOVERSION 7 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/as_enet)
  add_test(NAME consumer.fork_in_place_of_enet COMMAND loaded_fork_beside_shared ${schema})
  # LD_LIBRARY_PATH would not do, since some toolchains write an RPATH, which is searched before it.
  set_tests_properties(consumer.fork_in_place_of_enet PROPERTIES
    ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:fork_as_enet> PASS_REGULAR_EXPRESSION "it is a fork of ENet")
endif()
