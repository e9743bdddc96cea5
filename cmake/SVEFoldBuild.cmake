# Gives one of the project's own targets its include paths and compile flags.
function(svefold_configure target)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -fno-exceptions -Wall -Wextra -Wno-unused-parameter
    -Wno-missing-field-initializers)
  if(TARGET SVEFoldHeaders AND NOT target STREQUAL SVEFoldHeaders)
    target_precompile_headers(${target} REUSE_FROM SVEFoldHeaders)
    # Programs would get -fPIE, which the precompiled header does not match.
    target_compile_options(${target} PRIVATE -fPIC)
  endif()
endfunction()

# Parsing LLVM's headers is most of a source's compile time. Compiler caches cope badly with
# precompiled headers.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  file(CONFIGURE OUTPUT Headers.cpp CONTENT "")
  add_library(SVEFoldHeaders OBJECT "${PROJECT_BINARY_DIR}/Headers.cpp")
  svefold_configure(SVEFoldHeaders)
  target_precompile_headers(SVEFoldHeaders PRIVATE "${CMAKE_CURRENT_LIST_DIR}/Precompiled.h")
endif()
