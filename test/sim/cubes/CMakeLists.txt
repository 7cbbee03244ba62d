replicate_add_test(cubes_test
  SOURCES joining_test.cpp play_test.cpp rules_test.cpp
  LINK cubes_host replicate::replicate)
