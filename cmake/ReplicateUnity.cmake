# replicate_compile_together(TARGET PATTERN...)
#
# Compiles the target's sources that match one regular expression as one translation unit. A small source spends most of
# its time on the same headers as its neighbours, which are then parsed once. A source goes to the first pattern that
# matches it, unless it is in a unit already. Private names must differ between the sources of a unit.
#
# A static library gives a game whole object files, so keep what a game may do without in a unit of its own.
function(replicate_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  set(number 0)
  foreach(pattern IN LISTS ARGN)
    math(EXPR number "${number} + 1")
    foreach(source IN LISTS sources)
      get_source_file_property(group ${source} UNITY_GROUP)
      if(NOT group AND source MATCHES "^(${pattern})")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP part_${number})
      endif()
    endforeach()
  endforeach()
endfunction()
