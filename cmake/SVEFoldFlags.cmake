# Defines SVEFold::Flags, which compiles and links a user's target with the plugin at `plugin`.
# Further arguments are the targets that build the plugin.
function(svefold_add_flags plugin)
  add_library(SVEFold::Flags INTERFACE IMPORTED GLOBAL)
  target_compile_options(SVEFold::Flags INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fpass-plugin=${plugin}>")
  # Clang does not pass its plugins on to the linker, which runs the passes under -flto.
  target_link_options(SVEFold::Flags INTERFACE
    -fuse-ld=lld "SHELL:-Xlinker \"--load-pass-plugin=${plugin}\"")
  if(ARGN)
    add_dependencies(SVEFold::Flags ${ARGN})
  endif()
endfunction()
