replicate_add_schema(property_net SCHEMA property.fbs)

# The layers, and not the shared library, because PacketChecker decodes packets with the codec's own reader.
replicate_add_test(property_test
  SOURCES convergence_test.cpp game.cpp history.cpp match.cpp model.cpp player.cpp replicas.cpp
          packet_checker.cpp values.cpp
  LINK property_net replicate_host replicate_client replicate_storage replicate_auth replicate_link replicate_codec
       replicate_schema replicate_base)
replicate_compile_together(property_test .)

replicate_add_schema(relevance_net SCHEMA relevance.fbs)
replicate_add_schema(flat_net SCHEMA flat.fbs)
replicate_add_test(relevance_test SOURCES flat_test.cpp relevance_test.cpp LINK flat_net relevance_net replicate::replicate)

if(NOT MSVC)
  # Unlike other tests, these spend their time in their own loops.
  target_compile_options(relevance_test PRIVATE -O1)
  target_compile_options(property_test PRIVATE -O1)
endif()

add_subdirectory(one_moment)
add_subdirectory(nested)
