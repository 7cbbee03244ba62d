replicate_add_schema(values_net SCHEMA values.fbs)
replicate_add_schema(gear_net SCHEMA gear_hero.fbs)
replicate_add_schema(samples_net SCHEMA samples.fbs)

# flatc's own code for the same schemas, to read what we write and write what we read.
add_custom_command(OUTPUT values_generated.h replicate_generated.h
  COMMAND ${flatc_target} --cpp --scoped-enums -I ${PROJECT_SOURCE_DIR}/schemas
          ${CMAKE_CURRENT_SOURCE_DIR}/values.fbs ${PROJECT_SOURCE_DIR}/schemas/replicate.fbs
  DEPENDS values.fbs ${PROJECT_SOURCE_DIR}/schemas/replicate.fbs)
add_custom_command(OUTPUT gear_generated.h
  COMMAND ${flatc_target} --cpp --scoped-enums -I ${PROJECT_SOURCE_DIR}/schemas
          ${CMAKE_CURRENT_SOURCE_DIR}/gear.fbs
  DEPENDS gear.fbs replicate_generated.h)

replicate_add_test(values_test
  SOURCES json_test.cpp machine_test.cpp packed_message_test.cpp path_test.cpp reply_test.cpp sample_layout_test.cpp
          table_test.cpp trigonometry_test.cpp values_generated.h
  LINK samples_net values_net replicate_codec replicate_schema replicate_base)
target_include_directories(values_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(values_test PRIVATE replicate_strict_math)

replicate_add_test(nested_values_test
  SOURCES nested_json_test.cpp nested_limits_test.cpp nested_path_test.cpp nested_table_test.cpp gear_generated.h
  LINK gear_net replicate_codec replicate_schema replicate_base)
target_include_directories(nested_values_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
