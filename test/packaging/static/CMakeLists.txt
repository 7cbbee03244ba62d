# A static library from the objects that the real one is made of, so that nothing is compiled twice.
get_directory_property(layers DIRECTORY ${PROJECT_SOURCE_DIR}/libreplicate DEFINITION layers)
add_library(replicate_archive STATIC)
target_link_libraries(replicate_archive PUBLIC replicate::headers PRIVATE ${layers})

add_executable(static_client client.cpp)
target_link_libraries(static_client PRIVATE cubes_net replicate_archive)
add_executable(static_control control.cpp)
target_link_libraries(static_control PRIVATE replicate_archive)
foreach(program static_client static_control)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  target_compile_options(${program} PRIVATE -O0)
  # The client must stay small without the linker's help.
  target_link_options(${program} PRIVATE LINKER:--no-gc-sections)
endforeach()

replicate_add_python_tests(static PER METHOD
  ENVIRONMENT REPLICATE_BIN=$<TARGET_FILE_DIR:replicate-server> NM=${CMAKE_NM}
              STATIC_CLIENT=$<TARGET_FILE:static_client> STATIC_CONTROL=$<TARGET_FILE:static_control>)
