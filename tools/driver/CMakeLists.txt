add_library(SVEFoldToolchain STATIC ClangCommand.cpp NativeBuild.cpp Toolchain.cpp)
svefold_configure(SVEFoldToolchain)
set_property(SOURCE Toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  SVEFOLD_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

function(svefold_add_driver name language)
  add_executable(${name} Driver.cpp)
  svefold_configure(${name})
  target_compile_definitions(${name} PRIVATE SVEFOLD_LANGUAGE=${language})
  # Loading all of libLLVM would add its start-up time to every compile.
  target_link_libraries(${name} PRIVATE SVEFoldToolchain LLVMTargetParser LLVMSupport)
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  add_dependencies(${name} SVEFoldPlugin)
endfunction()

svefold_add_driver(svefold-cc C)
svefold_add_driver(svefold-c++ CXX)

# For LTO, CMake takes "svefold-" for a toolchain prefix and looks for the archiver under it.
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(tool llvm-ar llvm-ranlib)
  file(CREATE_LINK "${LLVM_TOOLS_BINARY_DIR}/${tool}"
    "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/svefold-${tool}" SYMBOLIC)
endforeach()
