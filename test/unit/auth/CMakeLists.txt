replicate_add_test(token_test SOURCES token_test.cpp LINK replicate_auth replicate_link replicate_base Sodium::Sodium)
