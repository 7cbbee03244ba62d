replicate_add_layer(storage record_file.cpp)
