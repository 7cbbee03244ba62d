add_subdirectory(http)
add_subdirectory(inspector)

add_executable(replicate-server
  config_overrides.cpp controls.cpp game.cpp game_module.cpp listeners.cpp main.cpp options.cpp record.cpp saver.cpp
  tick_loop.cpp
  agones/allocation.cpp agones/lifecycle.cpp agones/messages.cpp agones/player_counter.cpp agones/reporter.cpp
  agones/sidecar.cpp
  commands/keygen.cpp commands/serve.cpp commands/token.cpp
  monitoring/metrics.cpp monitoring/server_stats.cpp monitoring/status_log.cpp monitoring/tick_percentiles.cpp
  process/fatal.cpp process/log_queue.cpp process/system_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp)
replicate_compile_together(replicate-server "[a-z_]+[.]cpp" monitoring/)
add_executable(replicate::server ALIAS replicate-server)
target_link_libraries(replicate-server PRIVATE replicate_cli replicate_cli_endpoints Boost::headers ${CMAKE_DL_LIBS}
  replicate_http replicate_inspector Threads::Threads)

if(BUILD_SHARED_LIBS)
  # The shared library hides its own copy of Boost.JSON.
  target_link_libraries(replicate-server PRIVATE replicate::replicate replicate_boost_json)
else()
  # A module may call any function of the library, including those that the server itself does not. replicate::web needs
  # the library too, and must come first, or CMake would name the whole archive a second time.
  target_link_libraries(replicate-server PRIVATE $<TARGET_NAME_IF_EXISTS:replicate::web>
    $<LINK_LIBRARY:WHOLE_ARCHIVE,replicate::replicate>)
  set_target_properties(replicate-server PROPERTIES ENABLE_EXPORTS ON LINK_LIBRARY_OVERRIDE_replicate WHOLE_ARCHIVE)
  if(WIN32)
    target_sources(replicate-server PRIVATE ${PROJECT_BINARY_DIR}/libreplicate/exports.def)
  endif()
endif()
set_property(SOURCE options.cpp PROPERTY COMPILE_DEFINITIONS
  REPLICATE_HAS_UDP=$<IF:$<BOOL:${REPLICATE_ENET}>,true,false>)

# The default module is found relative to the program, so that a build or an installation can be moved.
set(installed_modules ../lib/replicate)
if(REPLICATE_INSTALL)
  file(RELATIVE_PATH installed_modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/replicate)
endif()
set_property(SOURCE game_module.cpp PROPERTY COMPILE_DEFINITIONS
  BOOST_DLL_USE_STD_FS
  REPLICATE_CUBES_BUILT="$<PATH:RELATIVE_PATH,$<TARGET_FILE:cubes_game>,$<TARGET_FILE_DIR:replicate-server>>"
  REPLICATE_CUBES_INSTALLED="${installed_modules}/$<TARGET_FILE_NAME:cubes_game>")
