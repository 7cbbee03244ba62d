# The C++ programs that the C# example plays with. Both use the tutorial's own code. The C# tests themselves need Mono
# and .NET, so `./dev platforms` runs them and CTest does not.

set(tutorial ${PROJECT_BINARY_DIR}/test/packaging/docs/pages/tutorial)
set_source_files_properties(${tutorial}/main.cpp PROPERTIES GENERATED TRUE)
add_executable(tutorial_coop ${tutorial}/main.cpp)
add_executable(stepped_host stepped_host.cpp)
foreach(target tutorial_coop stepped_host)
  add_dependencies(${target} docs_extracted)
  target_include_directories(${target} SYSTEM PRIVATE ${tutorial})
  target_link_libraries(${target} PRIVATE replicate::replicate)
  target_compile_options(${target} PRIVATE -O0 -ffp-contract=off)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
endforeach()
