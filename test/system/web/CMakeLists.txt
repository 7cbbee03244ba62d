# One program for all of replicate::web. It links the parts, so that a test can use the public API or reach inside.
replicate_add_test(web_test
  SOURCES
    frames_test.cpp
  LINK replicate_web_parts scenario_net replicate::replicate)
