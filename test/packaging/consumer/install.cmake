# cmake -DBUILD=folder [-DCONFIG=name] -DPREFIX=folder -P install.cmake
#
# Installs a build somewhere else, then moves it to PREFIX, so that a path to the first place leads nowhere.
file(REMOVE_RECURSE "${PREFIX}" "${PREFIX}.before")
unset(ENV{DESTDIR})
if(CONFIG)
  set(config --config ${CONFIG})
endif()
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${BUILD}" ${config} --prefix "${PREFIX}.before"
  COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${PREFIX}.before" "${PREFIX}")
