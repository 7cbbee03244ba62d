if(TARGET arena_core)
  replicate_add_test(arena_test
    SOURCES accuracy_test.cpp riding_test.cpp
    LINK arena_core replicate::replicate
    LONG "Accuracy.*")
endif()
