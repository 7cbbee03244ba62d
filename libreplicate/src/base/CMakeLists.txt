replicate_add_layer(base error.cpp utf8.cpp)
target_compile_definitions(replicate_base PRIVATE REPLICATE_VERSION="${PROJECT_VERSION}")

# A target of its own, so that the programs can link it too without compiling it again.
replicate_add_layer(boost_json boost_json.cpp)
# Warnings about Boost's own code, such as GCC's after inlining, are not ours to fix.
target_compile_options(replicate_boost_json PRIVATE -w)
