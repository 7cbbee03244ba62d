replicate_add_layer(storage record_file.cpp)
# A recording may pass 2 GiB on a 32-bit system too.
target_compile_definitions(replicate_storage PRIVATE _FILE_OFFSET_BITS=64)
