replicate_add_layer(auth api.cpp checker.cpp claims.cpp jwk.cpp keys.cpp split_api.cpp text.cpp)
target_link_libraries(replicate_auth PRIVATE Sodium::Sodium)
target_sources(replicate_auth INTERFACE $<TARGET_OBJECTS:replicate_boost_json>)
