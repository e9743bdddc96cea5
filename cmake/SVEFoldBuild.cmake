# Gives one of the project's own targets its include paths and compile flags.
function(svefold_configure target)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -fno-exceptions -Wall -Wextra -Wno-unused-parameter
    -Wno-missing-field-initializers -fno-semantic-interposition -fvisibility-inlines-hidden)
  if(SVEFOLD_ASSERTIONS)
    target_compile_options(${target} PRIVATE -UNDEBUG)
  endif()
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

# Runs svefold-tblgen's `action` on `source`, making `output` in the current
# build folder before the library compiles.
function(svefold_tablegen source action output)
  set(made "${CMAKE_CURRENT_BINARY_DIR}/${output}")
  list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND "-I" OUTPUT_VARIABLE llvm_includes)
  add_custom_command(OUTPUT "${made}"
    COMMAND svefold-tblgen "--${action}" "-I${PROJECT_SOURCE_DIR}" ${llvm_includes}
            "${CMAKE_CURRENT_SOURCE_DIR}/${source}" --write-if-changed -o "${made}"
    DEPENDS svefold-tblgen "${source}" ${ARGN}
    VERBATIM)
  add_custom_target("svefold-${action}" DEPENDS "${made}")
  add_dependencies(SVEFold "svefold-${action}")
endfunction()
