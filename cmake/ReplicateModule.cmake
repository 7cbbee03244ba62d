# replicate_add_module(NAME sources...)
#
# Builds NAME.so, or NAME.dll, a game module for `replicate-server --game`. It gets the public headers but not the
# library: its calls are bound to the server's copy when it is loaded. Whatever else it links must leave
# replicate::replicate out too.
function(replicate_add_module name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${name} PRIVATE replicate::headers)
  if(APPLE)
    target_link_options(${name} PRIVATE "LINKER:-undefined,dynamic_lookup")
  elseif(WIN32)
    # A DLL must name the file that it takes each function from. replicate::headers links the target that this property
    # names, which so comes after every static library of the game's on the link line.
    get_target_property(library_type replicate::replicate TYPE)
    # Conan's target is an interface library, whichever kind it stands for.
    get_target_property(wraps_dll replicate::replicate REPLICATE_WRAPS_DLL)
    if(library_type STREQUAL "SHARED_LIBRARY" OR wraps_dll)
      set_property(TARGET ${name} PROPERTY REPLICATE_IMPORTS_FROM replicate::replicate)
    elseif(TARGET replicate::server)
      set_property(TARGET ${name} PROPERTY REPLICATE_IMPORTS_FROM replicate::server)
    else()
      message(FATAL_ERROR "On Windows, the module ${name} needs Replicate as a DLL or else Replicate's server. "
                          "Turn on BUILD_SHARED_LIBS or REPLICATE_BUILD_PROGRAMS.")
    endif()
  endif()
endfunction()
