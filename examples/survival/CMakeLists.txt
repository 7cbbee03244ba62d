replicate_add_schema(survival_net SCHEMA survival.fbs ACCEPTS released.fbs)

add_library(survival_core STATIC loading.cpp mirror.cpp rules.cpp)
target_link_libraries(survival_core PUBLIC survival_net)
set_target_properties(survival_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

replicate_add_module(survival_game module.cpp)
target_link_libraries(survival_game PRIVATE survival_core)

# Only this demonstration needs types for the first schema, to stand in for a player who has not updated.
replicate_add_schema(survival_released_net SCHEMA released.fbs NAMESPACE survival::released)
add_executable(survival main.cpp)
target_link_libraries(survival PRIVATE survival_core survival_released_net replicate::replicate)
