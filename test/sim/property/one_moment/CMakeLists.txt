replicate_add_schema(one_moment_net SCHEMA one_moment.fbs)
replicate_add_test(one_moment_test
  SOURCES companions.cpp director.cpp handlers.cpp match.cpp one_moment_test.cpp player.cpp referee.cpp screen.cpp
  LINK one_moment_net replicate::replicate fmt::fmt)
# Compiled alone, each file would spend most of its time on the same headers.
set_target_properties(one_moment_test PROPERTIES UNITY_BUILD ON)
if(NOT MSVC)
  target_compile_options(one_moment_test PRIVATE -O1)
endif()
