# find_package(SVEFold) gives SVEFold::Flags and SVEFold::SVEFold.
include("${CMAKE_CURRENT_LIST_DIR}/SVEFoldTargets.cmake")
if(NOT TARGET SVEFold::Flags)
  include("${CMAKE_CURRENT_LIST_DIR}/SVEFoldFlags.cmake")
  get_filename_component(SVEFold_PLUGIN "${CMAKE_CURRENT_LIST_DIR}/../../SVEFold.so" ABSOLUTE)
  svefold_add_flags("${SVEFold_PLUGIN}")
endif()
