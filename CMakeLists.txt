cmake_minimum_required(VERSION 3.20)
project(SVEFold VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

option(SVEFOLD_BUILD_TESTS "Build the tests and the prover" ${PROJECT_IS_TOP_LEVEL})
set(SVEFOLD_SYSROOT /usr/aarch64-linux-gnu CACHE PATH "Where QEMU finds AArch64 libraries")

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
include(cmake/SVEFoldBuild.cmake)

# The library. Each folder adds its sources; a folder uses only those above it.
add_library(SVEFold STATIC)
add_library(SVEFold::SVEFold ALIAS SVEFold)
svefold_configure(SVEFold)
target_include_directories(SVEFold PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(SVEFold PUBLIC LLVM)
add_subdirectory(intrinsics)
add_subdirectory(lowering)
add_subdirectory(combine)
add_subdirectory(loops)
add_subdirectory(pipeline)

add_subdirectory(tools)

if(SVEFOLD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
