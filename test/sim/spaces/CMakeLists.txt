replicate_add_schema(spaces_old_net SCHEMA old.fbs NAMESPACE old_net)
replicate_add_schema(spaces_net SCHEMA spaces.fbs ACCEPTS old.fbs)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
replicate_add_test(spaces_test SOURCES match.cpp player.cpp ${tests} LINK spaces_net spaces_old_net replicate::replicate)
set_target_properties(spaces_test PROPERTIES UNITY_BUILD ON)
