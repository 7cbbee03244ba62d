# What the tests of the programs on Windows run, besides the programs. `windows_tests` builds all of it.
set(programs ${PROJECT_SOURCE_DIR}/test/system/programs)
add_custom_target(windows_tests)
add_dependencies(windows_tests replicate-server cubes_game saving_game)

replicate_add_module(saving_game ${programs}/saving_game.cpp)
target_link_libraries(saving_game PRIVATE saves_net)
set_target_properties(saving_game PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# A static build differs only in how modules reach the library.
if(NOT BUILD_SHARED_LIBS)
  return()
endif()

replicate_add_module(misbehaving_game ${programs}/misbehaving_game.cpp)
target_link_libraries(misbehaving_game PRIVATE values_net)
target_compile_definitions(misbehaving_game PRIVATE NOEXCEPT=true)

set(helpers console_event misbehaving_game needed_library)
foreach(fault FOREIGN FUTURE UNBOUND)
  string(TOLOWER faulty_${fault} name)
  replicate_add_module(${name} ${programs}/faulty_module.c)
  target_compile_definitions(${name} PRIVATE ${fault})
  list(APPEND helpers ${name})
endforeach()
add_library(needed_library SHARED needed_library.c)
target_link_libraries(faulty_unbound PRIVATE needed_library)

add_executable(console_event console_event.c)
target_link_options(console_event PRIVATE $<$<BOOL:${MINGW}>:-municode>)

set_target_properties(${helpers} PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(windows_tests replicate-client replicate-gen ${helpers})
