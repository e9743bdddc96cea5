# A command registers itself, so a new one needs only its line here.
add_executable(svefold
  AcleNames.cpp
  CompileDatabase.cpp
  Intrinsics.cpp
  JSON.cpp
  Main.cpp
  Process.cpp
  Remarks.cpp
  Rules.cpp
  Run.cpp
  Text.cpp
  Workspace.cpp
  bisect/Bisect.cpp
  bisect/Builds.cpp
  bisect/Judge.cpp
  compare/Baseline.cpp
  compare/Compare.cpp
  compare/Comparison.cpp
  compare/Page.cpp
  explain/Assembly.cpp
  explain/Explain.cpp
  explain/Explanation.cpp
  explain/Obstacles.cpp
  explain/SourceLoops.cpp
  explain/Verdict.cpp
  measure/Core.cpp
  measure/Image.cpp
  measure/Model.cpp
  measure/Profile.cpp
  measure/Sampler.cpp
  measure/Trace.cpp
  program/Inputs.cpp
  program/Lengths.cpp
  program/Machine.cpp
  program/Output.cpp
  program/Program.cpp
)
svefold_configure(svefold)
set_property(SOURCE Main.cpp PROPERTY COMPILE_DEFINITIONS SVEFOLD_VERSION="${PROJECT_VERSION}")
set_property(SOURCE program/Machine.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_SYSROOT="${SVEFOLD_SYSROOT}")
target_link_libraries(svefold PRIVATE SVEFoldToolchain SVEFold)

set(sme_runtime "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/libsvefold-sme.a")
add_custom_command(OUTPUT "${sme_runtime}"
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-mc" -triple=aarch64-linux-gnu -filetype=obj
          "${CMAKE_CURRENT_SOURCE_DIR}/program/sme.s" -o sme.o
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-ar" rcs "${sme_runtime}" sme.o
  DEPENDS program/sme.s
  VERBATIM)
add_custom_target(SVEFoldSME DEPENDS "${sme_runtime}")

add_dependencies(svefold SVEFoldPlugin SVEFoldSME SVEFoldTracer)
if(PROJECT_IS_TOP_LEVEL)
  install(FILES "${sme_runtime}" DESTINATION lib)
endif()
