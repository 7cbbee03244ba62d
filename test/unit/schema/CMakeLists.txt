replicate_add_schema(every_kind_net SCHEMA every_kind.fbs)
replicate_add_schema(nested_net SCHEMA nested.fbs)
replicate_add_schema(names_net SCHEMA names.fbs)

set(flatc_inputs ${CMAKE_CURRENT_SOURCE_DIR}/parts.fbs ${PROJECT_SOURCE_DIR}/schemas/replicate.fbs)
add_custom_command(OUTPUT parts_generated.h replicate_generated.h
  COMMAND ${flatc_target} --cpp -I ${PROJECT_SOURCE_DIR}/schemas ${flatc_inputs}
  DEPENDS ${flatc_inputs})

replicate_add_test(schema_test
  SOURCES characters_test.cpp files_test.cpp generated_test.cpp limits_test.cpp diagnostics_test.cpp model_test.cpp
          later_attributes_test.cpp memory_files_test.cpp portable_test.cpp parts_generated.h
  LINK every_kind_net replicate_base replicate_schema replicate_codec)
# Generated code is a system header to games, which would hide its warnings here.
set_target_properties(every_kind_net PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "")
target_include_directories(schema_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(schema_test PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" GENERATOR="$<TARGET_FILE:replicate-gen>" CMAKE="${CMAKE_COMMAND}"
  CMAKE_GENERATOR="${CMAKE_GENERATOR}" COMPILER="${CMAKE_CXX_COMPILER}")
if(NOT MSVC)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/every_kind_net.generated/every_kind.net.h)
  file(CONFIGURE OUTPUT every_kind.use CONTENT "#include \"${header}\"\n")
  add_test(NAME headers.generated_with_switch_warnings
    COMMAND ${CMAKE_CXX_COMPILER} -x c++ -std=c++20 -fsyntax-only -Wswitch-default -Wswitch-enum -Werror
            -I${PROJECT_SOURCE_DIR}/libreplicate/include ${CMAKE_CURRENT_BINARY_DIR}/every_kind.use)
endif()

replicate_add_test(generated_types_test SOURCES names_test.cpp nested_test.cpp
  LINK names_net nested_net replicate::replicate)
set_target_properties(names_net nested_net PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "")

# More tables than Clang allows in a fold expression, which is 256.
set(many_tables "include \"replicate.fbs\";\nnamespace many;\n")
foreach(number RANGE 1 90)
  string(APPEND many_tables
    "table Object${number} (object, audience: \"everyone\") { number: int = ${number}; }\n"
    "table Command${number} (command) { number: int = ${number}; }\n"
    "table Event${number} (event) { number: int = ${number}; }\n")
endforeach()
file(CONFIGURE OUTPUT many_tables.fbs CONTENT "${many_tables}")
replicate_add_schema(many_tables_net SCHEMA ${CMAKE_CURRENT_BINARY_DIR}/many_tables.fbs)
replicate_add_test(many_tables_test SOURCES many_tables_test.cpp LINK many_tables_net replicate::replicate)
