target_sources(replicate_web_parts PRIVATE open.cpp)
