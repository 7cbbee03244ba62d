replicate_add_schema(film_test_net SCHEMA pad.fbs)

replicate_add_test(film_test SOURCES film_test.cpp LINK film_test_net replicate::replicate Boost::headers)
target_compile_definitions(film_test PRIVATE FILM_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
