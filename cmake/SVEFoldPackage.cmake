# The CMake package, the install tree and the Debian package. The build tree has the same layout
# as the install tree: the programs find the plugin at ../lib.
include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/SVEFoldFlags.cmake")

# Ninja holds a compile back for a custom target, but not for a library.
add_custom_target(SVEFoldPluginBuilt)
add_dependencies(SVEFoldPluginBuilt SVEFoldPlugin)
svefold_add_flags("$<TARGET_FILE:SVEFoldPlugin>" SVEFoldPluginBuilt)

set(package_dir lib/cmake/SVEFold)
configure_file(cmake/SVEFoldConfig.cmake ${package_dir}/SVEFoldConfig.cmake COPYONLY)
configure_file(cmake/SVEFoldFlags.cmake ${package_dir}/SVEFoldFlags.cmake COPYONLY)
configure_file(cmake/toolchain.cmake.in ${package_dir}/toolchain.cmake @ONLY)
write_basic_package_version_file(${package_dir}/SVEFoldConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
export(TARGETS SVEFold NAMESPACE SVEFold:: FILE ${package_dir}/SVEFoldTargets.cmake)

# A project that fetches SVEFold does not want it in its own install tree.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(TARGETS svefold svefold-cc svefold-c++ DESTINATION bin)
install(DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/" DESTINATION bin
  FILES_MATCHING PATTERN "svefold-llvm-*")
install(TARGETS SVEFoldPlugin DESTINATION lib)
install(TARGETS SVEFold EXPORT SVEFoldTargets DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT SVEFoldTargets NAMESPACE SVEFold:: DESTINATION ${package_dir})
install(DIRECTORY "${PROJECT_BINARY_DIR}/${package_dir}/" DESTINATION ${package_dir}
  PATTERN "SVEFoldTargets*" EXCLUDE)
install(DIRECTORY include/svefold DESTINATION include)
install(DIRECTORY docs examples DESTINATION share/doc/svefold)
install(FILES README.md DESTINATION share/doc/svefold OPTIONAL)

set(major ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The SVEFold maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Makes Arm SVE intrinsics transparent to LLVM's optimiser")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A pass plugin for clang ${major}, compiler drivers that load it, and a library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libllvm${major}, clang-${major}, lld-${major}, llvm-${major}, g++-aarch64-linux-gnu, qemu-user")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${major}-dev")
include(CPack)
