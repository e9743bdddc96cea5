add_executable(svefold
  Assembly.cpp
  CompileDatabase.cpp
  Emulator.cpp
  Explain.cpp
  Explanation.cpp
  Intrinsics.cpp
  Main.cpp
  Remarks.cpp
  Rules.cpp
  Run.cpp
  Workspace.cpp
)
svefold_configure(svefold)
set_property(SOURCE Main.cpp PROPERTY COMPILE_DEFINITIONS SVEFOLD_VERSION="${PROJECT_VERSION}")
set_property(SOURCE Emulator.cpp PROPERTY COMPILE_DEFINITIONS SVEFOLD_SYSROOT="${SVEFOLD_SYSROOT}")
target_link_libraries(svefold PRIVATE SVEFoldToolchain SVEFold)
add_dependencies(svefold SVEFoldPlugin)
