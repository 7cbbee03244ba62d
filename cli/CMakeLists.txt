find_package(Boost 1.81 REQUIRED COMPONENTS program_options)

# What the command-line programs share: options, exit status, the log, signals, the clock, keys and dump files.
add_library(replicate_cli STATIC command_line.cpp config_file.cpp dump_file.cpp key_file.cpp log.cpp playback.cpp
  private_file.cpp process.cpp secret_file.cpp settings.cpp text.cpp token_file.cpp)
target_include_directories(replicate_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(replicate_cli PUBLIC replicate::headers fmt::fmt PRIVATE Boost::program_options)

# The log needs Boost.JSON. A shared Replicate hides its own copy, and a static one does not. As an archive of its own,
# this copy comes after the library on the link line, so the linker takes it only if the program still lacks one.
add_library(replicate_cli_json STATIC $<TARGET_OBJECTS:replicate_boost_json>)
target_link_libraries(replicate_cli PRIVATE replicate_cli_json)
