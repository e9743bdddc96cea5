# Inside a project that cross-compiles. The plugin runs in the compiler, so it needs a build of
# its own for the build machine.
include(ExternalProject)
include("${CMAKE_CURRENT_LIST_DIR}/SVEFoldFlags.cmake")

ExternalProject_Add(SVEFoldHost
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  BINARY_DIR "${PROJECT_BINARY_DIR}/host"
  CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E env
    --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS
    --unset=CMAKE_TOOLCHAIN_FILE
    "${CMAKE_COMMAND}" -S <SOURCE_DIR> -B <BINARY_DIR> -G "${CMAKE_GENERATOR}"
    -DSVEFOLD_BUILD_TESTS=OFF -DSVEFOLD_BUILD_PROVER=OFF
  BUILD_COMMAND "${CMAKE_COMMAND}" --build <BINARY_DIR> --target SVEFoldPlugin
  INSTALL_COMMAND "")
svefold_add_flags("${PROJECT_BINARY_DIR}/host/lib/SVEFold.so" SVEFoldHost)
