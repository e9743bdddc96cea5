cmake_minimum_required(VERSION 3.21)
project(IRToObject CXX)

find_package(SVEFold REQUIRED)
add_executable(ir-to-object Main.cpp)
target_link_libraries(ir-to-object PRIVATE SVEFold::SVEFold)
