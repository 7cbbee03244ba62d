add_executable(replicate-gen declared_names.cpp definitions.cpp header.cpp identifiers.cpp main.cpp
  portable_text.cpp spelling.cpp
  csharp/literals.cpp csharp/names.cpp csharp/places.cpp csharp/plain_types.cpp csharp/source_file.cpp
  csharp/tables.cpp csharp/unions.cpp csharp/writer.cpp
  typescript/declarations.cpp typescript/module.cpp typescript/names.cpp)
replicate_compile_together(replicate-gen csharp/ typescript/ "[a-z_]+[.]cpp")
target_include_directories(replicate-gen PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(replicate-gen PRIVATE replicate_base replicate_schema)
if(MINGW)
  target_link_options(replicate-gen PRIVATE -municode)
endif()
if(NOT MSVC)
  # Much of a build waits for this program, so it gets only the optimisation that a large schema needs.
  target_compile_options(replicate-gen PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
