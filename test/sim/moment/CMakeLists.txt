replicate_add_schema(moment_net SCHEMA moment.fbs)

replicate_add_test(moment_test
  SOURCES attachment_test.cpp corrections_test.cpp match.cpp motion_test.cpp order_test.cpp others_test.cpp
          owner_test.cpp
  LINK moment_net replicate::replicate)
# Compiled alone, each file would spend most of its time on the same headers and templates.
set_target_properties(moment_test PROPERTIES UNITY_BUILD ON)
