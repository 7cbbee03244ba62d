find_package(Boost 1.81 REQUIRED COMPONENTS program_options)

set(system $<IF:$<PLATFORM_ID:Windows>,windows,posix>)

# What the command-line programs share: options, exit status, the log, signals, the clock, keys and dump files.
add_library(replicate_cli STATIC command_line.cpp config_file.cpp dump_file.cpp key_file.cpp log.cpp playback.cpp
  private_file_${system}.cpp process.cpp secret_file.cpp settings.cpp system_${system}.cpp text.cpp token_file.cpp)
replicate_compile_together(replicate_cli "[a-z_]+[.]cpp")
target_include_directories(replicate_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(replicate_cli PUBLIC replicate::headers fmt::fmt PRIVATE Boost::program_options)

if(WIN32)
  target_compile_definitions(replicate_cli PUBLIC NOMINMAX)
  target_link_libraries(replicate_cli PRIVATE advapi32)
  # Each program that links this gets the manifest. Microsoft's linker takes one as it is.
  set(manifest ${CMAKE_CURRENT_SOURCE_DIR}/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
  target_sources(replicate_cli INTERFACE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${manifest}>)
endif()

# The log needs Boost.JSON. A shared Replicate hides its own copy, and a static one does not. As an archive of its own,
# this copy comes after the library on the link line, so the linker takes it only if the program still lacks one.
add_library(replicate_cli_json STATIC $<TARGET_OBJECTS:replicate_boost_json>)
target_link_libraries(replicate_cli PRIVATE replicate_cli_json)

# Only the programs that open connections link this, since it brings in replicate::web and what that needs.
add_library(replicate_cli_endpoints STATIC endpoints.cpp)
target_include_directories(replicate_cli_endpoints PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(replicate_cli_endpoints PUBLIC replicate::headers PRIVATE $<TARGET_NAME_IF_EXISTS:replicate::web>)
target_compile_definitions(replicate_cli_endpoints PRIVATE REPLICATE_HAS_WEB=$<TARGET_EXISTS:replicate::web>)
