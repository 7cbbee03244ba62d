add_executable(replicate-gen declared_names.cpp definitions.cpp header.cpp identifiers.cpp main.cpp spelling.cpp)
target_link_libraries(replicate-gen PRIVATE replicate_base replicate_schema)
if(MINGW)
  target_link_options(replicate-gen PRIVATE -municode)
endif()
if(NOT MSVC)
  # Much of a build waits for this program, so it gets only the optimisation that a large schema needs.
  target_compile_options(replicate-gen PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
