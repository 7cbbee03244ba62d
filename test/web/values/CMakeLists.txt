# The module that the tests of JavaScript's values load: the package's own, with a host and the C++ side of the tests.
# It is built only with Emscripten.
replicate_add_wasm_module(values_wasm _rep_json _rep_round _rep_host_local _rep_host_destroy)
target_sources(values_wasm PRIVATE host.cpp random_value.cpp)
# This skips wasm-opt, which is slow. Emscripten would then add assertions, one of which refuses to run in Node.
target_link_options(values_wasm PRIVATE -O0 -sASSERTIONS=0)
