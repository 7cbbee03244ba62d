replicate_add_schema(nested_sim_net SCHEMA nested.fbs)

replicate_add_test(nested_test SOURCES attributes_test.cpp maps_test.cpp messages_test.cpp
  LINK nested_sim_net replicate::replicate)
# Compiled alone, each file would spend most of its time on the same headers and templates.
set_target_properties(nested_test PROPERTIES UNITY_BUILD ON)
